/** @type {ProbeWorld} */
let world;
let limit = 0;

window.muniverse = {
  init(options) {
    limit = Number(options.seconds);
    world = startGame(draw);
  },
  score: () => world.score,
  done: () => world.seconds >= limit,
  truncated: () => true,
  state: () => world,
};
