declare var lives: number;
declare var ship: { x: number; y: number; vx: number; vy: number; angle: number; invincible: number };
declare var asteroids: { x: number; y: number; vx: number; vy: number; size: number }[];
