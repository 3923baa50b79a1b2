// Jocly's 2D view in its frame, made to answer at once. Jocly calls each thing that it draws a gadget.

/**
 * @typedef {[x: number, y: number]} Point
 * @typedef {{gadgets: string[], action?: JoclyAction}} Choice only chess and draughts have actions
 */

export class View {
  /** @type {Choice[]} Those of this turn so far. */
  choices = [];
  /** @type {Map<string, () => void>} */
  #handlers = new Map();
  #frame;
  #game;
  #corner;

  /**
   * @param {JoclyFrame} frame
   * @param {JoclyMatch} match
   */
  static async attach(frame, match) {
    const { game } = match;
    // With no timers and no animations, a click has its whole effect before the next one arrives.
    Object.assign(frame, { setTimeout: (/** @type {() => void} */ task) => queueMicrotask(task) });
    // Some views chatter as they draw.
    frame.console.log = () => {};
    match.area = frame.area;
    frame.document.body.style.overflow = "hidden";
    await game.AttachElement(frame.area);
    const mSkin = game.mViewOptions.skins.find((skin) => !skin["3d"])?.name;
    Object.assign(game, { mSkin, mSounds: false, mNotation: false, mShowMoves: true, mAutoComplete: false });
    game.GameInitView();
    game.DisplayBoard();
    return new View(frame, game);
  }

  /**
   * @param {JoclyFrame} frame
   * @param {JoclyGame} game
   */
  constructor(frame, game) {
    this.#frame = frame;
    this.#game = game;
    this.#corner = /** @type {Element} */ (frame.area.firstElementChild).getBoundingClientRect();
    const update = game.scene.updateGadget.bind(game.scene);
    game.scene.updateGadget = (id, changes, animationMillis, afterAnimation) => {
      const click = changes.base?.click;
      if (click) this.#handlers.set(id, click);
      else if (click === null) this.#handlers.delete(id);
      update(id, click ? { ...changes, base: { ...changes.base, click: () => this.#take(id, click) } } : changes);
      if (animationMillis && afterAnimation) queueMicrotask(afterAnimation);
    };
  }

  /**
   * @param {string} id
   * @param {() => void} click
   */
  #take(id, click) {
    const choice = this.#choiceOf(id, click);
    if (choice) this.choices.push(choice);
    else this.#takeBack();
    click();
  }

  /** The view of draughts would leave a man where his cancelled jump had taken him, so the turn is drawn anew. */
  #takeBack() {
    const { action } = this.choices.pop() ?? {};
    if (!action?.unexecute) return;
    const { unexecute } = action;
    const board = this.#game.mBoard;
    action.unexecute = () => {
      unexecute.call(board);
      this.#game.DisplayBoard();
      for (const earlier of this.choices) earlier.action?.execute?.call(board, () => {});
    };
  }

  /** The width of the board's area, in the scene's units. */
  get width() {
    return this.#corner.width / this.#game.scene.ratio;
  }

  /**
   * @param {number[]} place in the scene's units, from its centre
   * @returns {Point}
   */
  pixel([x, y]) {
    const { ratio, center } = this.#game.scene;
    return [Math.round(this.#corner.x + center.x + x * ratio), Math.round(this.#corner.y + center.y + y * ratio)];
  }

  /** @param {string} id */
  centreOf(id) {
    const { x, y } = this.#game.scene.gadgets[id].mergeOptions();
    return this.pixel([x, y]);
  }

  /** Where a click would take back the last choice, if anywhere. */
  cancelPoint() {
    for (const [id, click] of this.#handlers) {
      const element = this.#game.scene.gadgets[id]?.avatar?.element[0];
      if (!element || this.#choiceOf(id, click)) continue;
      const point = this.centreOf(id);
      if (this.#frame.document.elementFromPoint(...point) === element) return point;
    }
    return null;
  }

  /**
   * What a click would choose, or null if it would cancel. A handler only sends an event, so it can be tried.
   * @param {string} id
   * @param {() => void} click
   */
  #choiceOf(id, click) {
    const machine = this.#game.turnMachine;
    const { smQueueEvent } = machine;
    /** @type {Choice | null} */
    let choice = null;
    machine.smQueueEvent = (event, { action, type }) => {
      if (event !== "E_CANCEL" && type !== "cancel") choice = { gadgets: action?.click ?? [id], action };
    };
    click();
    machine.smQueueEvent = smQueueEvent;
    return /** @type {Choice | null} */ (choice);
  }
}
