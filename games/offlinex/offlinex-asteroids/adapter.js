muniverse.state = () => ({
  score,
  level,
  lives,
  ship: { x: ship.x, y: ship.y, vx: ship.vx, vy: ship.vy, angle: ship.angle, invincible: ship.invincible > 0 },
  asteroids: asteroids.map(({ x, y, vx, vy, size }) => ({ x, y, vx, vy, size })),
});
