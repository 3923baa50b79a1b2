// Measures where the page's real time goes, for benchmarks. The browser's clock has steps of 0.1 ms, but no bias.

export const realMillis = performance.now.bind(performance);

const zeros = () => ({ game: 0, drawing: 0, readback: 0, coding: 0 });

export class Stopwatch {
  #spent = zeros();
  #last = 0;

  start() {
    this.#last = realMillis();
  }

  /** @param {keyof ReturnType<typeof zeros>} part what the time since the last lap was spent on */
  lap(part) {
    const now = realMillis();
    this.#spent[part] += now - this.#last;
    this.#last = now;
  }

  /** The milliseconds of each part since the last call. */
  take() {
    const spent = this.#spent;
    this.#spent = zeros();
    return spent;
  }
}
