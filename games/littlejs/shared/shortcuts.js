// A restart empties the engine and starts it again, which keeps its compiled code, its images and its shaders.

if (!window.littleEngineStarts) {
  // A game's sounds draw random numbers as it loads.
  const { random } = Math;
  let draws = 0;
  Math.random = () => {
    draws++;
    return random();
  };
  window.littleEngineStarts = (startAgain) => {
    Math.random = random;
    window.restartLittleEngine = () => {
      for (let each = 0; each < draws; each++) random();
      return startAgain();
    };
  };
}

muniverse.restart = async (options, tools) => {
  tools.clearTimersAndListeners();
  tools.reloadAdapter();
  window.startShort = async () => {};
  await restartLittleEngine();
  return muniverse.init(options, tools);
};
