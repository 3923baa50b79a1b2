window.muniverse = { score: () => game.points, state: () => ({ points: game.points, held: [...game.held] }) };
