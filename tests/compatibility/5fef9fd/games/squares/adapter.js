// The episode lasts `ticks`, or else 3 to 6 by its seed. With `is_limit`, that end is a truncation.
muniverse.init = (options) => {
  const last = game.ticks + (options.ticks ?? 3 + Math.floor(game.luck * 4));
  game.points += options.bonus;
  muniverse.done = () => game.ticks >= last;
  muniverse.truncated = () => options.is_limit === true;
};
muniverse.done = () => false;
