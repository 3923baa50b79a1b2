/** From a patch. The player comes first in each pair. */
declare var offlinexPong: () => { points: [number, number] };
