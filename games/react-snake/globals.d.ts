/** From index.html. */
declare var showReactSnake: (props: Record<string, unknown>) => void;
/** From a patch. The snake's head comes last. */
declare var reactSnake: { score: number; over: boolean; apple: { x?: number } };
