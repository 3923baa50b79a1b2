/** @type {Record<string, string | string[]>} */
let fields;
let instruction = "";
/** @type {typeof import("./elements.js").visibleElements} */
let visibleElements;

/** @param {string} name a module beside this file, which is not where the page is */
const load = (name) => import(`/${name}`);

window.muniverse = {
  async init(options) {
    const { data_mode, instructions } = /** @type {MiniwobOptions & typeof options} */ (options);
    if (data_mode !== "train" && data_mode !== "test") throw new Error('data_mode must be "train" or "test"');
    /** @type {[typeof import("./elements.js"), typeof import("./fields.js"), ...unknown[]]} */
    const [elements, { fieldsOf }] = await Promise.all([
      load("elements.js"),
      load("fields.js"),
      // Tasks measure their text as they make a problem.
      ...Array.from(document.fonts, (font) => font.load()),
    ]);
    visibleElements = elements.visibleElements;

    core.setDataMode(data_mode);
    core.startEpisodeReal();
    // Tasks with freely worded instructions give the fields themselves.
    const said = core.getUtterance();
    instruction = typeof said === "string" ? said : said.utterance;
    fields = typeof said === "string" ? fieldsOf(said, instructions ?? []) : said.fields;
  },
  score: () => WOB_RAW_REWARD_GLOBAL,
  done: () => WOB_DONE_GLOBAL,
  truncated: () => WOB_REWARD_REASON === "timed out",
  state: () => ({ instruction, fields, timeLimit: core.EPISODE_MAX_TIME / 1000, elements: visibleElements() }),
};

// No task uses the browser's own dragging of text, links and images, which does not repeat.
addEventListener("dragstart", (event) => event.isTrusted && event.preventDefault(), true);
