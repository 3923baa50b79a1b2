// The virtual clock: a queue of tasks in deadline order. It touches no browser API.

export const TICKS_PER_MS = 3000;

// An endless chain of tasks without delay would stop time, so past this depth each task takes 1 ms.
const MAX_INSTANT_DEPTH = 1000;
// A task that reads the clock this often is busy-waiting, so each further read returns a later time.
const BUSY_READS = 100_000;
const TICKS_PER_BUSY_READ = 30;

/** @typedef {{at: number, order: number, depth: number, index: number, run: () => void}} Task */
/** @typedef {() => void} Restore brings back what was saved, as often as it is called */

/** @type {(a: Task, b: Task) => boolean} */
const runsBefore = (a, b) => (a.at === b.at ? a.order < b.order : a.at < b.at);

export class Clock {
  /** In ticks. */
  now = 0;
  /** HTML's timer nesting level of the task that ran last, which its promise callbacks inherit. */
  timerNesting = 0;
  /** @type {Task[]} A binary heap. */
  #tasks = [];
  /** @type {(() => void)[]} The callbacks of the frame phase that is running. */
  #frameSteps = [];
  #frameStepsDone = 0;
  /** @type {(() => (() => void)[])[]} */
  #framePhases = [];
  #phasesLeft = 0;
  #frameRate = 0;
  #frameOrigin = 0;
  #frameNumber = 0;
  #order = 0;
  #depth = 0;
  #stopped = false;
  #reads = 0;
  #latestReading = 0;
  /** @type {(() => Restore)[]} */
  #savers = [];

  /** Frames a second; 0 for none. After a change, frames are timed from the moment of the change. */
  get frameRate() {
    return this.#frameRate;
  }

  set frameRate(rate) {
    if (rate === this.#frameRate) return;
    this.#frameRate = rate;
    this.#frameOrigin = this.now;
    this.#frameNumber = 0;
  }

  /** The time in milliseconds, as the page sees it. */
  read() {
    if (++this.#reads > BUSY_READS) this.#latestReading += TICKS_PER_BUSY_READ;
    if (this.#latestReading < this.now) this.#latestReading = this.now;
    return this.#latestReading / TICKS_PER_MS;
  }

  /**
   * @param {number} millis
   * @param {() => void} run
   * @returns {Task}
   */
  after(millis, run) {
    const ticks = Math.round(millis * TICKS_PER_MS);
    const depth = ticks > 0 ? 0 : this.#depth + 1;
    const at = this.now + (depth > MAX_INSTANT_DEPTH ? TICKS_PER_MS : Math.max(ticks, 0));
    const task = { at, order: this.#order++, depth, index: this.#tasks.length, run };
    this.#tasks.push(task);
    this.#sift(task);
    return task;
  }

  /** @param {Task | undefined} task */
  cancel(task) {
    if (!task || this.#tasks[task.index] !== task) return;
    const last = /** @type {Task} */ (this.#tasks.pop());
    if (last === task) return;
    last.index = task.index;
    this.#sift(last);
  }

  /**
   * Adds a phase to every frame. `phase` is called when the frame reaches it, and returns the callbacks to run.
   * @param {() => (() => void)[]} phase
   */
  onFrame(phase) {
    this.#framePhases.push(phase);
  }

  /**
   * Adds other state to what `save` saves.
   * @param {() => Restore} saver
   */
  onSave(saver) {
    this.#savers.push(saver);
  }

  /**
   * Saves the time and all that waits for it. Call this, and the result, only between frames.
   * @returns {Restore}
   */
  save() {
    const tasks = [...this.#tasks];
    const time = [this.now, this.timerNesting, this.#order, this.#depth, this.#reads, this.#latestReading];
    const frames = [this.#frameRate, this.#frameOrigin, this.#frameNumber];
    const others = this.#savers.map((saver) => saver());
    return () => {
      this.#tasks = tasks.map((task, index) => Object.assign(task, { index }));
      [this.now, this.timerNesting, this.#order, this.#depth, this.#reads, this.#latestReading] = time;
      [this.#frameRate, this.#frameOrigin, this.#frameNumber] = frames;
      for (const restore of others) restore();
    };
  }

  /** Stops the clock for good: no task or frame will run, even if it is scheduled. */
  stop() {
    this.#stopped = true;
  }

  /** The tick at which the next task or frame is due, or Infinity. */
  get nextDeadline() {
    if (this.#stopped) return Infinity;
    if (this.#phasesLeft > 0 || this.#frameStepsDone < this.#frameSteps.length) return this.now;
    return Math.min(this.#tasks[0]?.at ?? Infinity, this.#nextFrame);
  }

  /**
   * Moves to the next callback due by `limit` and returns it, or moves to `limit` and returns null.
   * @param {number} limit
   */
  next(limit) {
    const run = this.#stopped ? null : this.#take(limit);
    this.timerNesting = 0;
    this.#reads = 0;
    if (!run && limit > this.now) {
      this.now = limit;
      this.#depth = 0;
    }
    return run;
  }

  get #nextFrame() {
    return this.#frameOrigin + Math.round(((this.#frameNumber + 1) * 1000 * TICKS_PER_MS) / this.#frameRate);
  }

  /** @param {number} limit */
  #take(limit) {
    for (;;) {
      if (this.#frameStepsDone < this.#frameSteps.length) return this.#frameSteps[this.#frameStepsDone++];
      if (this.#phasesLeft > 0) {
        this.#frameSteps = this.#framePhases[this.#framePhases.length - this.#phasesLeft--]();
        this.#frameStepsDone = 0;
        continue;
      }
      const task = this.#tasks[0];
      const frameAt = this.#nextFrame;
      if (task && task.at <= frameAt && task.at <= limit) {
        this.cancel(task);
        this.now = task.at;
        this.#depth = task.depth;
        return task.run;
      }
      if (frameAt > limit) return null;
      this.now = frameAt;
      this.#depth = 0;
      this.#frameNumber++;
      this.#phasesLeft = this.#framePhases.length;
    }
  }

  /**
   * Moves a task from its index to where the heap needs it.
   * @param {Task} task
   */
  #sift(task) {
    const tasks = this.#tasks;
    /** @param {Task} other */
    const swapWith = (other) => {
      [task.index, other.index] = [other.index, task.index];
      tasks[other.index] = other;
    };
    while (task.index > 0 && runsBefore(task, tasks[(task.index - 1) >> 1])) swapWith(tasks[(task.index - 1) >> 1]);
    for (let left = 2 * task.index + 1; left < tasks.length; left = 2 * task.index + 1) {
      const child = left + 1 < tasks.length && runsBefore(tasks[left + 1], tasks[left]) ? tasks[left + 1] : tasks[left];
      if (!runsBefore(child, task)) break;
      swapWith(child);
    }
    tasks[task.index] = task;
  }
}
