// A game keeps all its state inside the function that runs it, so running that again starts it anew.
muniverse.restart = muniverse.init;
