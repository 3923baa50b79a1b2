/** @type {(position: PaperPoint, velocity: PaperPoint) => object} */
const motion = ({ x, y }, { x: vx, y: vy }) => ({ x, y, vx, vy });

window.muniverse = {
  async init() {
    // Nothing is drawn before the first frame.
    await new Promise(requestAnimationFrame);
  },
  score: () => paperoids.score(),
  done: () => document.getElementById("gameover")?.style.display === "block",
  state() {
    const { score, lives, ship, rocks } = paperoids;
    return {
      score: score(),
      lives: lives(),
      ship: { ...motion(ship.item.position, ship.vector), degrees: ship.angle, dying: Boolean(ship.dying) },
      rocks: rocks.map((rock) => ({ ...motion(rock.position, rock.vector), width: rock.bounds.width })),
    };
  },
};
