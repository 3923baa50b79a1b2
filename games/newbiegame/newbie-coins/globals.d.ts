interface NewbieBox {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** From index.html. */
declare var newbieCoins: NewbieGame & {
  scene: {
    score: { value: number };
    isVictory: boolean;
    player: NewbieBox;
    collectibles: (NewbieBox & { collected: boolean })[];
  };
};
