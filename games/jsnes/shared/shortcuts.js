// `init` builds a new console, whose code is already compiled in a page that has been played.
muniverse.restart = muniverse.init;
