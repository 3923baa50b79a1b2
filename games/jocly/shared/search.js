// Jocly's search, cut loose from the clock. A classic script, because Jocly's worker code needs `importScripts`.

/**
 * The game's own kind of search, with a limit on nodes in place of its limit on time.
 * @param {JoclyGame} game
 * @param {number} nodes
 */
function limitsOf(game, nodes) {
  const [tuning] = game.config.model.levels;
  // Alpha-beta shares its `potential` among the branches, and needs a depth as well.
  if (tuning.ai !== "uct") return { potential: nodes, maxDepth: Math.round(Math.log10(nodes)) };
  // A round of Monte Carlo search may add no node, so rounds need a limit too.
  return { level: { ...tuning, log: false, maxDuration: 0, maxNodes: nodes, maxLoops: nodes } };
}

globalThis.searchMove = (game, nodes, luck) => {
  const dice = new MersenneTwister(luck + game.mPlayedMoves.length);
  /** @type {(() => void)[]} */
  const tasks = [];
  /** @type {JoclyMove | undefined} */
  let chosen;
  let millis = 0;

  // Monte Carlo search looks at its limits once in 100 ms, between timers. With this clock, that is after every round.
  const [{ random }, { now }, { setTimeout }] = [Math, Date, globalThis];
  Math.random = () => dice.random();
  Date.now = () => (millis += 1000);
  Object.assign(globalThis, { setTimeout: (/** @type {() => void} */ task) => tasks.push(task) });
  try {
    game.StartMachine({ ...limitsOf(game, nodes), Done: ({ move }) => (chosen = move) });
    for (let task = tasks.shift(); task; task = tasks.shift()) task();
  } finally {
    Math.random = random;
    Date.now = now;
    Object.assign(globalThis, { setTimeout });
  }
  if (!chosen) throw new Error("Jocly's search found no move");
  return chosen;
};
