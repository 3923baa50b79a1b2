window.muniverse = { init: (options, tools) => tools.frame() };
muniverse.score = () => game.score;
muniverse.done = () => game.over;
