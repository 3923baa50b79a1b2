import pytest

# Space ends the game, A spoils its score, Shift hangs it, and Enter reaches its limit. Its state is what it has seen.
PAGE = """<body style="margin: 0"><canvas id=c width=40 height=50></canvas><script>
seen = []; points = 0; ending = ""; luck = Math.random();
setInterval(() => {
  Object.assign(c.getContext("2d"), { fillStyle: `hsl(${luck * 360 + 9 * points++} 90% 50%)` }).fillRect(0, 0, 40, 50);
}, 60);
onkeydown = ({ code }) => {
  seen.push("+" + code); ending = code;
  if (code == "KeyA") points = NaN;
  while (code == "ShiftLeft");
};
onkeyup = ({ code }) => seen.push("-" + code);
onmousemove = onmousedown = onmouseup = (event) => seen.push(`${event.type} ${event.x} ${event.y}`);
addEventListener("touchstart", ({ touches }) => points += 10 * touches.length);
addEventListener("mousemove", ({ movementY }) => points += navigator.getGamepads()[0] ? Math.abs(movementY) : 0);
setInterval(() => points += 100 * (navigator.getGamepads()[0]?.buttons.some(({ pressed }) => pressed) ?? 0), 60);
muniverse = {
  init(options) { if (luck < options.flaky) throw "unlucky"; console.log("options", JSON.stringify(options)) },
  score: () => points,
  done: () => ["Space", "Enter"].includes(ending),
  truncated: () => ending == "Enter",
  state: () => ({ seen, luck }),
};
if (location.search)
  Object.assign(muniverse, { lives: () => 9 - seen.length, view: () => ({ seen, a: { b: 1, c: 2 } }) });
</script>"""
MANIFEST = """
name = "Own-v0"
width = 40
height = 50
all_canvas = true
keys = ["ArrowLeft", "Space", "KeyA", "ShiftLeft", "Enter"]
max_steps = 5
variants = [
  { name = "Tapped-v0", tap_keys = true },
  { name = "Tap-v0", keys = [], mouse = "tap", mouse_required = true },
  { name = "Point-v0", keys = ["ArrowLeft"], mouse = "general", mouse_required = true },
  { name = "Touch-v0", keys = [], touch = true },
  { name = "Pad-v0", keys = ["ArrowLeft"], gamepad = true, mouse = "relative" },
  { name = "Lives-v0", entry = "index.html?lives", hidden_state = ["a.b", "no.such"], joystick.up = ["ArrowLeft"] },
]
"""


@pytest.fixture(scope="session")
def games_dir(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    (folder / "own").mkdir()
    (folder / "own/index.html").write_text(PAGE)
    (folder / "own/game.toml").write_text(MANIFEST)
    return str(folder)


@pytest.fixture(scope="session", autouse=True)
def running_browser():
    """Keeps the shared browser from ending between tests."""
    import muniverse

    with muniverse.Env(muniverse.spec_for_name("ProbeCanvas-v0")):
        yield
