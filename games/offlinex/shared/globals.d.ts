declare var score: number;
declare var level: number;
declare var running: boolean;
