/** @type {LittleObject} */
let bird;
/** @type {LittleObject[]} The lower half of each wall, nearest first. */
let walls;
let crashed = false;

const GAP = 5;
const wallsAhead = () => walls.filter((wall) => wall.pos.x + wall.size.x / 2 >= bird.pos.x - bird.size.x / 2);
const wallsPassed = () => walls.length - wallsAhead().length;

window.muniverse = {
  async init() {
    const { started, objects, Player, setPaused } = littleFlappy;
    await started;
    [bird] = objects().filter((object) => object instanceof Player);
    walls = objects().filter((object) => object !== bird && object.pos.y < 0);
    walls.sort((a, b) => a.pos.x - b.pos.x);
    // The game's own handler starts a new level at once.
    Player.prototype.collideWithObject = () => {
      crashed = true;
      setPaused(true);
    };
  },
  score: wallsPassed,
  done: () => crashed || wallsAhead().length === 0,
  state: () => ({
    score: wallsPassed(),
    bird: { x: bird.pos.x, y: bird.pos.y, vy: bird.velocity.y },
    gaps: wallsAhead()
      .slice(0, 2)
      .map(({ pos, size }) => ({ x: pos.x, bottom: pos.y + size.y / 2, top: pos.y + size.y / 2 + GAP })),
  }),
};
