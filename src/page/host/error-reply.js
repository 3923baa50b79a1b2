import { ContractError } from "../adapter/contract-error.js";
import { describe } from "../support/describe.js";

const MAX_ERROR_LENGTH = 10_000;

/**
 * The reply to a command that failed. The host tells failures apart by `method` and `thrown`, not by the text.
 * @param {unknown} error
 * @returns {{error: string, method?: string, thrown?: string}}
 */
export function errorReply(error) {
  if (!(error instanceof ContractError)) return { error: sendable(describe(error)) };
  return { error: sendable(error.message), method: error.method, thrown: error.thrown && sendable(error.thrown) };
}

/**
 * A game may throw any amount of text, and the host's JSON parser refuses lone surrogates.
 * @param {string} text
 */
const sendable = (text) =>
  (text.length > MAX_ERROR_LENGTH ? `${text.slice(0, MAX_ERROR_LENGTH)}…` : text).toWellFormed();
