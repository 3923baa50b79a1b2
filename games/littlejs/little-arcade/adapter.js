/** @type {LittleObject} A click serves another as soon as this one is lost, so we keep hold of it. */
let ball;

window.muniverse = {
  async init(_options, tools) {
    await tools.until(() => window.littleArcade?.().paddle);
    await tools.click(innerWidth / 2, innerHeight / 2);
    ball = littleArcade().ball;
  },
  score: () => littleArcade().score,
  done: () => ball.destroyed || littleArcade().bricks === 0,
  state() {
    const { score, paddle, bricks } = littleArcade();
    return { score, paddle: paddle.pos.x, ball: motionOf(ball), bricks };
  },
};
