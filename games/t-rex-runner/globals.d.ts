interface TRexRunner {
  canvas: HTMLCanvasElement;
  containerEl: HTMLElement;
  started: boolean;
  playingIntro: boolean;
  crashed: boolean;
  currentSpeed: number;
  distanceRan: number;
  distanceMeter: { maxScore: number; getActualDistance(pixels: number): number };
  tRex: { xPos: number; yPos: number; jumping: boolean };
  horizon: { obstacles: { xPos: number; yPos: number; width: number }[] };
}

declare var Runner: { instance_: TRexRunner; prototype: { loadSounds(): void }; new (selector: string): TRexRunner };
