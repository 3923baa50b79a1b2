/** From a patch. */
declare var littleBreakout: () => { score: number; ball: LittleObject; paddle: LittleObject; bricks: LittleObject[] };
