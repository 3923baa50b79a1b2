"""Runs a page's examples as a reader would, one after another in one folder."""

import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def run_examples(page, folder, languages, replacements=()):
    """A block after a `not run` comment is left out. Python blocks that follow one another share their names."""
    text = (ROOT / page).read_text()
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    scripts = []
    for is_left_out, language, code in re.findall(r"(<!-- not run.*?-->\n)?```(\w+)\n(.*?)```", text, re.DOTALL):
        if language in languages and not is_left_out:
            if scripts and scripts[-1][0] == language == "python":
                code = scripts.pop()[1] + code
            scripts.append((language, code))
    assert scripts
    (folder / "examples").symlink_to(ROOT / "examples")
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    variables = os.environ | {"PATH": path, "MINARI_DATASETS_PATH": str(folder)}
    for language, code in scripts:
        program = ["bash", "-e"] if language == "sh" else [sys.executable]
        subprocess.run([*program, "-c", code], check=True, cwd=folder, env=variables)
