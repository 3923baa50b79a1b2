/** In cells, head first. */
declare var snake: { x: number; y: number }[];
declare var dir: { x: number; y: number };
declare var food: { x: number; y: number };
declare var drawGrid: () => void;
declare var drawSnake: () => void;
declare var drawFood: () => void;
