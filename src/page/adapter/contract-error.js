/** The game, or its adapter, broke the page contract. */
export class ContractError extends Error {}
