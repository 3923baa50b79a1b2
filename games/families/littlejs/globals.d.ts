/** Positions are in world units, with y upwards. */
interface LittleObject {
  pos: { x: number; y: number };
  size: { x: number; y: number };
  velocity: { x: number; y: number };
  destroyed?: boolean;
}
