/** @type {LittleObject} A click serves another as soon as this one is lost, so we keep hold of it. */
let ball;

window.muniverse = {
  async init(_options, tools) {
    await tools.until(() => littleBreakout().paddle);
    await tools.click(innerWidth / 2, innerHeight / 2);
    ball = littleBreakout().ball;
  },
  score: () => littleBreakout().score,
  done: () => ball.destroyed || littleBreakout().bricks.length === 0,
  state() {
    const { score, paddle, bricks } = littleBreakout();
    return {
      score,
      paddle: paddle.pos.x,
      ball: { x: ball.pos.x, y: ball.pos.y, vx: ball.velocity.x, vy: ball.velocity.y },
      bricks: bricks.length,
    };
  },
};
