interface PysteroidsUnit {
  position: { x: number; y: number };
  momentum: { x: number; y: number };
}

/** From a patch. */
declare var pysteroids: {
  score: number;
  lives: number;
  ship: PysteroidsUnit & { heading: { x: number; y: number } };
  asteroids: (PysteroidsUnit & { radius: number })[];
};
