/** @type {TrainInvadersApp} */
let app;
/** @type {number | undefined} Space would start a new game, so the end is kept. */
let finalScore;

/** The package holds its page in base64. Only the last script is the game; the others are analytics and a leaderboard. */
async function load() {
  const page = atob(await (await fetch("train_invaders/view.txt")).text());
  const { text } = [...new DOMParser().parseFromString(page, "text/html").scripts].slice(-1)[0];
  window.firebase = { initializeApp() {} };
  document.body.append(Object.assign(document.createElement("script"), { text }));
  app = Reflect.get(/** @type {Element} */ (document.getElementById("app")), "__vue__").$children[0];
  app.setLeaderboardVisibility = () => {};
}

window.muniverse = {
  async init(_options, tools) {
    await load();
    await tools.until(() => app.gameState.scene === "MAINMENU");
    await tools.press("Space");
    await tools.until(() => app.gameState.scene === "WAVE");
    app.$watch("gameState.scene", (scene) => {
      if (scene === "GAMEOVER") finalScore ??= app.gameState.score;
    });
  },
  score: () => finalScore ?? app.gameState.score,
  done: () => finalScore !== undefined,
  state: () => ({ ...app.gameState }),
};
