"""`muniverse inspect`."""

from playwright.sync_api import expect
from test_play import reaches, step_by_step

PAGE = """<body style="margin: 0"><canvas id=c width=80 height=60></canvas><script>(() => {
  let a = 0, b = 0, c = false;
  onkeydown = () => { a += 7; b = Math.min(a, 7); c = a > 20; console.log("<b>pressed</b>") };
})()</script>"""
ADAPTER = "window.muniverse = { init() {} };\nmuniverse.score = null;\nmuniverse.done = null;\n"


def test_a_person_narrows_down_the_score_and_the_end_and_then_sees_them_plotted(serve, page, tmp_path):
    (tmp_path / "own").mkdir()
    manifest = "name = 'Own-v0'\nwidth = 80\nheight = 60\nall_canvas = true\nkeys = ['Space']\n"
    for name, text in {"index.html": PAGE, "adapter.js": ADAPTER, "game.toml": manifest}.items():
        (tmp_path / "own" / name).write_text(text)
    page.goto(serve("inspect", "Own-v0", "--games-dir", tmp_path).address)
    reaches(page, "ready")
    expect(page.locator("#warnings")).to_contain_text("score is not known")

    def press(times):
        page.focus("#stage")
        step_by_step(page, *[lambda: None, lambda: page.keyboard.press("Space"), lambda: None] * times)

    def submit(box, text):
        page.fill(box, text)
        page.press(box, "Enter")

    for shown, count in [("0", "Most of a game holds 0"), ("7", "2 places fit 0, 7"), ("14", "1 place fits")]:
        submit("#shown", shown)
        expect(page.locator("#count")).to_contain_text(count)
        press(1)
    expect(page.locator("#places li").first).to_contain_text("a, at index.html:2")
    expect(page.locator("#places output").first).to_have_text("21")
    expect(page.locator("#log")).to_contain_text("<b>pressed</b>")
    for expression, answer in [("({ wide: c.width })", '"wide": 80'), ("absent", "ReferenceError")]:
        submit("#expression", expression)
        expect(page.locator("#answer")).to_contain_text(answer)

    def pick(role):
        page.locator("#places").get_by_text(f"Use as {role}").first.click()
        expect(page.locator("#written")).to_contain_text(f"Wrote {role}()")
        reaches(page, "ready")
        press(2)

    pick("score")
    press(1)
    expect(page.locator("#highest")).to_contain_text("21")
    page.click("#ended")
    pick("done")
    step_by_step(page, lambda: page.keyboard.press("Space"))
    reaches(page, "over")
    expect(page.locator("#ending")).to_contain_text("turned true after step 7")


def test_play_has_no_search(serve, page, games_dir):
    page.goto(serve("play", "Own-v0", "--games-dir", games_dir).address)
    reaches(page, "ready")
    expect(page.locator("#search")).to_be_hidden()
    expect(page.locator("#timeline")).to_be_hidden()
