declare var pong: {
  Game(): typeof pong.game;
  game: {
    pause: boolean;
    /** From a patch. */
    returns: number;
    paddles: { y: number }[];
    ball: { x: number; y: number; vX: number; vY: number };
    attributes: unknown[];
  };
};
