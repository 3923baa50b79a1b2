/** @type {{score: number, seconds: number, paddle: number}} */
let world;
let limit = 0;

window.muniverse = {
  init(options) {
    limit = options.seconds;
    world = startGame(draw);
  },
  score: () => world.score,
  done: () => world.seconds >= limit,
  truncated: () => true,
  state: () => world,
};
