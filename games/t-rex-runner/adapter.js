/** @type {TRexRunner} */
let runner;

const distance = () => runner.distanceMeter.getActualDistance(runner.distanceRan);

window.muniverse = {
  async init(_options, tools) {
    runner = Runner.instance_;
    // The distance would otherwise go back to 0 after 99999.
    runner.distanceMeter.maxScore = Infinity;
    await tools.press("Space");
    await tools.until(() => runner.started && !runner.playingIntro);
  },
  score: distance,
  done: () => runner.crashed,
  state: () => ({
    score: distance(),
    speed: runner.currentSpeed,
    tRex: { x: runner.tRex.xPos, y: runner.tRex.yPos, jumping: runner.tRex.jumping },
    obstacles: runner.horizon.obstacles.map(({ xPos, yPos, width }) => ({ x: xPos, y: yPos, width })),
  }),
};
