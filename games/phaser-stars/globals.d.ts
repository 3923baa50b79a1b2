/** From a patch. Any further members become its state. */
declare var phaserStars: () => { score: number; stars: unknown[] };
