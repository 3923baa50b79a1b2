interface TrainInvadersApp {
  gameState: { scene: "MAINMENU" | "WAVE" | "BOSS" | "GAMEOVER" | null; score: number };
  setLeaderboardVisibility(): void;
  $watch(path: string, changed: (scene: string) => void): void;
}

declare var firebase: { initializeApp(): void };
