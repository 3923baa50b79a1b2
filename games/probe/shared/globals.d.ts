interface ProbeWorld {
  paddle: number;
  score: number;
  seconds: number;
  coins: { x: number; y: number; speed: number }[];
}

/** From game.js. */
declare var startGame: (draw: (world: ProbeWorld) => void) => ProbeWorld;
/** From each probe's page. */
declare var draw: (world: ProbeWorld) => void;
