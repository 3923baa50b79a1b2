// PrBoom's variables, by their addresses in this one build, and running it a tic at a time.

import { loadCore } from "./libretro.js";

const AT = {
  randomSeed: 799792,
  stateOnScreen: 718940,
  heapEnd: 874308,
  isMelting: 1475528,
  player: 1492736,
  gameState: 1494052,
  gameAction: 1494080,
  episode: 1494384,
  map: 1494380,
  newSkill: 1494408,
  newEpisode: 1494412,
  newMap: 1494416,
  framesBetweenTics: 1721664,
  ticsInAFrame: 1721680,
  samplesInAFrame: 1721684,
  wad: 6134972,
};
/** Offsets in the player's record, and in that of its body. */
const PLAYER = { health: 32, armour: 36, weapon: 112, ammunition: 156, kills: 204, items: 208, secrets: 212 };
const BODY = { x: 24, y: 28, angle: 44 };
const WEAPONS = "fist pistol shotgun chaingun rockets plasma bfg chainsaw double-shotgun".split(" ");
const ONE = 1 << 16;
const NEW_GAME = 2;
const IN_LEVEL = 0;

/** @type {(color: number) => number} */
function rgbaOf565(color) {
  const level = (/** @type {number} */ shift, /** @type {number} */ most) =>
    Math.round((255 * ((color >> shift) & most)) / most);
  return 0xff000000 | level(11, 31) | (level(5, 63) << 8) | (level(0, 31) << 16);
}

/**
 * @param {string} wadPath
 * @param {CanvasRenderingContext2D} pen
 */
export async function loadEngine(wadPath, pen) {
  const colors = Uint32Array.from({ length: ONE }, (_, color) => rgbaOf565(color));
  const image = new ImageData(pen.canvas.width, pen.canvas.height);
  const pixels = new Uint32Array(image.data.buffer);
  let [buttons, frameAddress] = [0, 0];
  const { memory, wadBytes, run } = await loadCore(wadPath, {
    isHeld: (button) => Boolean((buttons >> button) & 1),
    show(address) {
      frameAddress = address;
    },
  });
  const read = (/** @type {number} */ at) => new DataView(memory.buffer).getInt32(at, true);
  const write = (/** @type {number} */ at, /** @type {number} */ value) =>
    new DataView(memory.buffer).setInt32(at, value, true);
  // Each frame is one tic, and mixes one sample, since nothing is heard.
  write(AT.framesBetweenTics, 0);
  write(AT.ticsInAFrame, ONE);
  write(AT.samplesInAFrame, 1);

  /** @param {number} held a bit for each of libretro's buttons */
  function tic(held) {
    buttons = held;
    // The engine does not melt one screen into the next if it believes that the next is there.
    write(AT.stateOnScreen, read(AT.gameState));
    run();
  }

  return {
    tic,
    /** Every tic is drawn in the engine's memory, since drawing also reads the buttons. This shows the latest. */
    paint() {
      const frame = new Uint16Array(memory.buffer, frameAddress, pixels.length);
      for (let at = 0; at < frame.length; at++) pixels[at] = colors[frame[at]];
      pen.putImageData(image, 0, 0);
    },
    /** The WAD, which is most of the memory, never changes. */
    memory: () => ({
      buffer: memory.buffer,
      ranges: [
        [0, read(AT.wad)],
        [read(AT.wad) + wadBytes, read(AT.heapEnd)],
      ],
    }),
    /** @type {(episode: number, map: number, skill: number, seed: number) => void} */
    start(episode, map, skill, seed) {
      write(AT.newEpisode, episode);
      write(AT.newMap, map);
      write(AT.newSkill, skill - 1);
      write(AT.randomSeed, seed);
      write(AT.gameAction, NEW_GAME);
      tic(0);
      // Loading a map asks for a melt again.
      write(AT.isMelting, 0);
      tic(0);
    },
    hasLeft: () => read(AT.gameAction) !== 0 || read(AT.gameState) !== IN_LEVEL,
    place: () => ({ episode: read(AT.episode), map: read(AT.map) }),
    counts() {
      const [health, kills, items, secrets] = [PLAYER.health, PLAYER.kills, PLAYER.items, PLAYER.secrets].map(
        (offset) => read(AT.player + offset),
      );
      return { health, kills, items, secrets };
    },
    equipment() {
      const [bullets, shells, cells, rockets] = new Int32Array(memory.buffer, AT.player + PLAYER.ammunition, 4);
      const weapon = WEAPONS[read(AT.player + PLAYER.weapon)];
      return { armour: read(AT.player + PLAYER.armour), weapon, ammunition: { bullets, shells, rockets, cells } };
    },
    /** In map units, and degrees anticlockwise from east. */
    position() {
      const [x, y, angle] = [BODY.x, BODY.y, BODY.angle].map((offset) => read(read(AT.player) + offset));
      return { x: x / ONE, y: y / ONE, angle: (360 * (angle >>> 0)) / 2 ** 32 };
    },
  };
}
