const UNIT_PIXELS = 8;

/** @type {LittleObject & { angle: number, collideWithObject(): unknown }} */
let lander;
let outcome = "flying";

const isOnScreen = () =>
  Math.abs(lander.pos.x) * UNIT_PIXELS < innerWidth / 2 && Math.abs(lander.pos.y) * UNIT_PIXELS < innerHeight / 2;

window.muniverse = {
  async init() {
    await startShort(UNIT_PIXELS, "2d");
    lander = /** @type {typeof lander} */ (engineObjects[0]);
    const touchesSoftly = lander.collideWithObject.bind(lander);
    lander.collideWithObject = () => {
      const soft = touchesSoftly();
      if (outcome === "flying") outcome = soft ? "landed" : "crashed";
      return soft;
    };
    engineAddPlugin(() => {
      if (outcome === "flying" && !isOnScreen()) outcome = "lost";
    });
  },
  score: () => Number(outcome === "landed"),
  done: () => outcome !== "flying",
  state: () => ({ outcome, lander: { ...motionOf(lander), angle: lander.angle } }),
};
