/** @type {(box: NewbieBox) => {x: number, y: number}} */
const centre = ({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 });

window.muniverse = {
  init() {
    newbieCoins.start();
    // Waiting for a frame instead would collect, unrewarded, a coin that lies under the player.
    newbieCoins.loop.renderFn();
  },
  score: () => newbieCoins.scene.score.value,
  done: () => newbieCoins.scene.isVictory,
  state() {
    const { score, player, collectibles } = newbieCoins.scene;
    const coins = collectibles.filter((coin) => !coin.collected);
    return { score: score.value, player: centre(player), coins: coins.map(centre) };
  },
};
