import { ContractError } from "../adapter/contract-error.js";
import { describe } from "../support/describe.js";

/**
 * The reply to a command that failed. The host tells failures apart by `method` and `thrown`, not by the text.
 * @param {unknown} error
 * @returns {{error: string, method?: string, thrown?: string}}
 */
export function errorReply(error) {
  // The host's JSON parser refuses lone surrogates.
  if (!(error instanceof ContractError)) return { error: describe(error).toWellFormed() };
  return { error: error.message.toWellFormed(), method: error.method, thrown: error.thrown?.toWellFormed() };
}
