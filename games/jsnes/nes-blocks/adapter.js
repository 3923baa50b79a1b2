// Addresses in memory. The score is kept as a remainder and a 16-bit count of hundreds.
const [RANDOM, PHASE, UNITS, HUNDREDS_LOW, HUNDREDS_HIGH, FIELD] = [0x14, 0x30, 0x40, 0x42, 0x44, 0x400];
const [COLUMNS, ROWS, TOPPED_OUT] = [10, 20, 10];

/** @type {number[]} */
let ram;

const points = () => ram[UNITS] + 100 * (ram[HUNDREDS_LOW] + 256 * ram[HUNDREDS_HIGH]);
const isOver = () => ram[PHASE] === TOPPED_OUT;
/** @param {number} row From the bottom. */
const cellsOf = (row) => ram.slice(FIELD + row * COLUMNS, FIELD + (row + 1) * COLUMNS);

window.muniverse = {
  async init() {
    const nes = await loadNes("roms/lj65/lj65.nes");
    ram = nes.ram;
    nes.skip(10);
    for (let screen = 0; screen < 3; screen++) nes.tap(["START"], 10);
    nes.randomize(RANDOM, 4);
    nes.tap(["A", "B"], 10);
    nes.tap(["A"], 15);
    nes.play(8, 16, isOver);
  },
  score: points,
  done: isOver,
  state: () => ({
    score: points(),
    rows: Array.from({ length: ROWS }, (_, row) =>
      cellsOf(ROWS - 1 - row)
        .map((cell) => (cell ? "#" : "."))
        .join(""),
    ),
  }),
};
