/** From index.html. */
declare var littleFlappy: {
  started: Promise<void>;
  objects(): LittleObject[];
  Player: new () => LittleObject;
  setPaused(paused: boolean): void;
};
