"""The tutorial and the arcade example, each with very little training."""

import json
import subprocess
import sys

import muniverse
from PIL import Image

from examples import ROOT, run_examples


def test_the_tutorial_ends_in_a_video(tmp_path):
    shorter = [("--steps 100000 --episodes 30", "--steps 1 --episodes 1"), ("range(300)", "range(9)")]
    run_examples("docs/tutorial.md", tmp_path, ("sh", "python"), shorter)
    with Image.open(tmp_path / "trained.gif") as video:
        assert video.size == (600, 150) and video.n_frames > 5


def test_the_arcade_example_goes_on_game_by_game(tmp_path):
    (tmp_path / "OfflinexPong-v0.json").write_text("[[8, -7]]")
    script = f"import ppo_arcade, torch; torch.save(ppo_arcade.Network().state_dict(), '{tmp_path}/OfflinexPong-v0.pt')"
    flags = f"--games OfflinexPong-v0 OfflinexSnake-v0 --steps 1 --episodes 1 --out {tmp_path}".split()
    said = subprocess.check_output(
        [sys.executable, "-c", f"{script}; ppo_arcade.main()", *flags], cwd=ROOT / "examples", text=True
    )
    assert "Training on OfflinexSnake" in said and "Training on OfflinexPong" not in said
    assert json.loads((tmp_path / "OfflinexSnake-v0.json").read_text()) and (tmp_path / "curves.png").exists()
    assert muniverse.verify(tmp_path / "results")["summary"]
