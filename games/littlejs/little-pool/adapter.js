/** @type {PoolBall[]} */
let balls;

const onTable = () => balls.filter((ball) => !ball.pocketed);
/** @param {PoolBall} ball */
const placeOf = ({ pos }) => ({ x: pos.x, y: pos.y });

window.muniverse = {
  async init() {
    await startShort(10, "2d");
    balls = /** @type {PoolBall[]} */ (engineObjects).filter((object) => object.number > 0);
  },
  score: () => balls.length - onTable().length,
  done: () => cueBall.pocketed || onTable().length === 0,
  state: () => ({
    canHit: !cueBall.pocketed && cueBall.canHit(),
    white: placeOf(cueBall),
    balls: onTable().map(placeOf),
  }),
};
