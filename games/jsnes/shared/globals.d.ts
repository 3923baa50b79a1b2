type NesButton = "A" | "B" | "START" | "UP" | "DOWN" | "LEFT" | "RIGHT";

declare var jsnes: {
  Controller: Record<`BUTTON_${NesButton}`, number>;
  NES: new (options: {
    onFrame(pixels: number[]): void;
    emulateSound: boolean;
  }) => {
    cpu: { mem: number[] };
    loadROM(bytes: string): void;
    frame(): void;
    buttonDown(player: 1, button: number): void;
    buttonUp(player: 1, button: number): void;
  };
};

interface NesConsole {
  ram: number[];
  /** Runs frames at once, outside game time. */
  skip(frames: number): void;
  /** Presses buttons together and lets go, then skips frames. */
  tap(buttons: NesButton[], frames: number): void;
  randomize(address: number, length: number): void;
  /** Hands over to the keyboard and the clock, showing the screen from a corner on, until `isOver`. */
  play(left: number, top: number, isOver: () => boolean): void;
}

/** From the family's adapter. */
declare var loadNes: (rom: string) => Promise<NesConsole>;
