// What a variable's name or a text's words suggest of its meaning.

/** The first that fits counts. */
const HINTS = Object.entries({
  record: /\b(best|hi|high|highest|hiscore|highscore|max|top|record|last|prev|previous|final)\b/,
  score: /\b(score|puntos|puntaje|pontos|pontuacao|punkte|punteggio|skor)\b|得分|分数|スコア|점수|сч[её]т|очки/,
  count: /\b(points|pts|coins|kills|distance|lines|caught|hits)\b/,
  lives: /\b(lives|life|health|hp|vidas)\b/,
});
const ENDINGS = `game.?over you.(lose|lost|died|are.dead|crashed|win|won) (try|play).again time'?s?.?up time.is.up
  fin.del.juego perdiste fim.d[eo].jogo você.perdeu partie.terminée vous.avez.perdu spiel.vorbei hai.perso koniec.gry
  oyun.bitti игра.окончена конец.игры вы.проиграли`.split(/\s+/);
const ENDING = new RegExp(
  `(?<!\\p{L})(${ENDINGS.join("|")})(?!\\p{L})|游戏结束|遊戲結束|ゲームオーバー|게임.?오버`,
  "u",
);
const ENDED = /^(is |has |game |player )*(over|dead|died|ended|lost|finished|crashed|end|end game|lose|loss|defeat)$/;
const GOING = /^(is |game |player |in )*(running|alive|playing)$/;
/** Bricks die and sounds end too. */
const WHOLE_GAME = /\b(game|state|status|fsm|player|hero|ship|bird|snake|world|app)$/;

/** @param {string} text Splits `gameOver` and `game_over` alike. */
const spaced = (text) =>
  text
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .replace(/[^\p{L}']+/gu, " ")
    .trim();

/** @param {string} label */
export const numberHint = (label) => HINTS.find(([, words]) => words.test(spaced(label)))?.[0];
/** @param {string} text */
export const saysGameOver = (text) => ENDING.test(spaced(text));
/** @param {string} name */
export const meansEnded = (name) => saysGameOver(name) || ENDED.test(spaced(name));
/** @param {string} name */
export const meansGoing = (name) => GOING.test(spaced(name));
/** @param {string} name */
export const meansWholeGame = (name) => WHOLE_GAME.test(spaced(name));
