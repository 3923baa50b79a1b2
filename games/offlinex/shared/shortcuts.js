// Each game keeps its state in the variables that its script declares with `let`, at the start of a line.

/** @type {{read: Function, write: Function, atStart: unknown}} */
let variables;

function findVariables() {
  const lines = Array.from(document.scripts[0].text.matchAll(/^let (.*);/gm), ([, line]) =>
    line.replace(/=[^,]*/g, ""),
  );
  const read = new Function(`return [${lines}]`);
  return { read, write: new Function("values", `[${lines}] = values`), atStart: structuredClone(read()) };
}

const firstInit = muniverse.init;
muniverse.init = (options, tools) => {
  variables = findVariables();
  return firstInit(options, tools);
};
muniverse.save = () => structuredClone(variables.read());
muniverse.load = (saved) => variables.write(structuredClone(saved));
muniverse.restart = (options, tools) => {
  muniverse.load?.(variables.atStart);
  // The script lays out one game as it loads, which uses up random numbers.
  Reflect.get(window, "init")();
  return firstInit(options, tools);
};
