/** From a patch. */
declare var littlePaddle: () => { paddle: LittleObject; ball: LittleObject };
