/** From the package's core/core.js. */
declare var core: {
  EPISODE_MAX_TIME: number;
  setDataMode(mode: string): void;
  startEpisodeReal(): void;
  getUtterance(): string | { utterance: string; fields: Record<string, string> };
};
declare var WOB_RAW_REWARD_GLOBAL: number;
declare var WOB_REWARD_REASON: string | null | undefined;
declare var WOB_DONE_GLOBAL: boolean;

interface MiniwobOptions {
  /** Which problems a task makes, if it keeps some back for testing. */
  data_mode: string;
  /** Templates, as fields.js reads them. */
  instructions?: string[];
}
