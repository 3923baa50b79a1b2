/** From a patch. */
declare var littlePlatformer: () => { score: number; deaths: number; player: LittleObject };
