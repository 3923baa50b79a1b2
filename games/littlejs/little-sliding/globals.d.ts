interface SlidingCell {
  x: number;
  y: number;
  multiply(size: LittleObject["size"]): LittleObject["pos"];
}

interface SlidingTile extends LittleObject {
  gridPos: SlidingCell;
  lastPos: LittleObject["pos"];
  text: number;
}

declare var emptyGridPos: SlidingCell;
