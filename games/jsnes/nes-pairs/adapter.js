// Addresses in memory. The table is 9 columns of 8 places.
const [MISSES_LEFT, POINTER_X, POINTER_Y, RANDOM, TABLE] = [0x3f, 0x53, 0x54, 0x59, 0x301];
const [PLACES, FACE_UP, EMBLEM] = [72, 0x40, 0x3f];

/** @type {number[]} */
let ram;
let dealt = 0;

const places = () => ram.slice(TABLE, TABLE + PLACES);
const cardsLeft = () => places().filter(Boolean).length;
const pairs = () => Math.floor((dealt - cardsLeft()) / 2);
const isOver = () => cardsLeft() === 0 || ram[MISSES_LEFT] === 0;
/** @param {number} card */
const asSeen = (card) => (card & FACE_UP ? card & EMBLEM : card ? "?" : null);

window.muniverse = {
  /** @param {{ level?: number }} options */
  async init({ level = 1 }) {
    const nes = await loadNes("roms/croom/croom.nes");
    ram = nes.ram;
    nes.skip(30);
    nes.tap(["DOWN"], 2);
    nes.tap(["START"], 10);
    for (let line = 1; line < level; line++) nes.tap(["DOWN"], 2);
    nes.tap(["A"], 30);
    nes.randomize(RANDOM, 4);
    nes.tap(["START"], 30);
    dealt = cardsLeft();
    nes.play(8, 8, isOver);
  },
  score: pairs,
  done: isOver,
  state: () => ({
    score: pairs(),
    missesLeft: ram[MISSES_LEFT],
    pointer: [ram[POINTER_X], ram[POINTER_Y]],
    places: places().map(asSeen),
  }),
};
