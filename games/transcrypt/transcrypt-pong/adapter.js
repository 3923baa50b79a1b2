window.muniverse = {
  async init(_options, tools) {
    await tools.until(() => window.pong);
    pong.game.returns = 0;
    // The scoreboard is out of sight, and laying it out is most of a frame's work.
    pong.game.attributes.pop();
    await tools.press("Space");
  },
  score: () => pong.game.returns,
  done: () => pong.game.pause,
  state() {
    const { returns, paddles, ball } = pong.game;
    return {
      score: returns,
      paddles: paddles.map(({ y }) => y),
      ball: { x: ball.x, y: ball.y, vx: ball.vX, vy: ball.vY },
    };
  },
};
