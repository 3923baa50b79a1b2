/** @type {import("./match.js").Match} */
let match;
/** The opponent's own seed. It is drawn before any of Jocly's code runs, so it follows from the episode's alone. */
const luck = Math.floor(Math.random() * 2 ** 27);

window.muniverse = {
  async init(options, tools) {
    const { Match } = /** @type {typeof import("./match.js")} */ (await import(`${location.origin}/match.js`));
    match = await Match.open(options, luck);
    // Some games open with moves that need no click.
    await tools.frame();
  },
  score: () => match.reward,
  done: () => match.isOver,
  state: () => match.state(),
};
