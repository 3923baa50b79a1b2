import { describe } from "../support/describe.js";

/** The game, or its adapter, broke the page contract. */
export class ContractError extends Error {
  method;
  thrown;

  /**
   * @param {string} message
   * @param {keyof MuniverseAdapter} [method] the adapter method that threw, or returned a bad value
   * @param {string} [thrown] what that method threw, as text
   */
  constructor(message, method, thrown) {
    super(message);
    this.method = method;
    this.thrown = thrown;
  }
}

/**
 * The error for an adapter method that threw, or whose promise was rejected or never settled.
 * @param {keyof MuniverseAdapter} method
 * @param {unknown} cause
 */
export function methodFailure(method, cause) {
  const thrown = describe(cause);
  return new ContractError(`${method}() failed: ${thrown}`, method, thrown);
}
