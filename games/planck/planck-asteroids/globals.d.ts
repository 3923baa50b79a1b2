/** From a patch. Any further members become its state. */
declare var planckAsteroids: () => { score: number; crashed: boolean };
