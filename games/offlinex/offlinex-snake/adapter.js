const start = muniverse.init;

muniverse.init = async (options, tools) => {
  await start(options, tools);
  // Starting moves the food, but the game draws nothing until the snake's first move.
  drawGrid();
  drawSnake();
  drawFood();
};

muniverse.state = () => ({ score, level, snake, direction: dir, food });
