/** @param {PysteroidsUnit} unit */
const motion = ({ position, momentum }) => ({ x: position.x, y: position.y, vx: momentum.x, vy: momentum.y });

window.muniverse = {
  init: (_options, tools) => tools.until(() => window.pysteroids),
  score: () => pysteroids.score,
  done: () => pysteroids.lives < 3 || pysteroids.asteroids.length === 0,
  state: () => ({
    score: pysteroids.score,
    ship: { ...motion(pysteroids.ship), heading: [pysteroids.ship.heading.x, pysteroids.ship.heading.y] },
    asteroids: pysteroids.asteroids.map((asteroid) => ({ ...motion(asteroid), radius: asteroid.radius })),
  }),
};
