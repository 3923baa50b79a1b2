/** From a patch. */
declare var littleArcade: () => { score: number; ball: LittleObject; paddle: LittleObject; bricks: number };
