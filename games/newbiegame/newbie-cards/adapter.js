window.muniverse = {
  init() {
    newbieCards.start();
    newbieCards.loop.renderFn();
  },
  score: () => 100 - newbieCards.enemyHp,
  done: () => newbieCards.playerHp <= 0 || newbieCards.enemyHp <= 0,
  state() {
    const { playerHp, enemyHp, turn, cards, ctx } = newbieCards;
    const centres = cards.map(({ id, x, y, w, h }) => {
      const centre = ctx.getTransform().transformPoint({ x: x + w / 2, y: y + h / 2 });
      return { id, x: Math.round(centre.x), y: Math.round(centre.y) };
    });
    return { playerHp, enemyHp, turn, cards: centres };
  },
};
