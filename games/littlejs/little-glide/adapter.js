const distance = () => Math.floor(engineObjects[0].pos.x);

window.muniverse = {
  init: () => startShort(8, "2d"),
  score: distance,
  done: () => false,
  state: () => ({ score: distance(), glider: motionOf(engineObjects[0]) }),
};
