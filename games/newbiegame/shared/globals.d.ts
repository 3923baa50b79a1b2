interface NewbieGame {
  start(): void;
  loop: { renderFn(): void };
}
