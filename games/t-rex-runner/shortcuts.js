// A restart makes a new runner, which keeps the page's images and the compiled code.

muniverse.restart = (options, tools) => {
  tools.clearTimersAndListeners();
  // The garbage collector is slow to free a canvas's pixels.
  Runner.instance_.canvas.width = 0;
  Runner.instance_.containerEl.remove();
  Object.assign(Runner, { instance_: null });
  // Nobody hears the sounds, and decoding them is much of a start's work.
  Runner.prototype.loadSounds = () => {};
  // React draws one random number as it loads.
  Math.random();
  new Runner(".interstitial-wrapper");
  return muniverse.init(options, tools);
};
