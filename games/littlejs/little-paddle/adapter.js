/** @type {LittleObject} The game serves another as soon as this one is lost, so we keep hold of it. */
let ball;
let returns = 0;

window.muniverse = {
  async init(_options, tools) {
    await startShort(6, "2d");
    await tools.until(() => littlePaddle().ball);
    ball = littlePaddle().ball;
    let falling = false;
    engineAddPlugin(() => {
      if (falling && ball.velocity.y > 0) returns++;
      falling = ball.velocity.y < 0;
    });
  },
  score: () => returns,
  done: () => ball.pos.y < 0,
  state: () => ({ score: returns, paddle: littlePaddle().paddle.pos.x, ball: motionOf(ball) }),
};
