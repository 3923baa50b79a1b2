"""The manual's links lead somewhere, its examples run, and its generated pages are up to date."""

import re
import subprocess
import sys

import pytest

from examples import ROOT, run_examples

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), ROOT / "tests/compatibility/README.md"])
# Those of docs/tutorial.md need PyTorch, and are in test_learning.py.
WITH_PYTHON = [it for it in PAGES if re.search(r"(?<!-->)\n```python", it.read_text()) and it.name != "tutorial.md"]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_its_heading():
    known, broken, linked = {page: anchors(page) for page in PAGES}, [], set()
    for page in PAGES:
        for link in re.findall(r"(?<!\\)\]\((?!https?:)(.*?)\)", prose(page)):
            path, _, anchor = link.partition("#")
            target = (page.parent / path).resolve() if path else page
            linked.add(target)
            if not target.exists() or (anchor and anchor not in known[target]):
                broken.append(f"{page.relative_to(ROOT)}: {link}")
    assert broken == []
    assert set(PAGES) - linked == {ROOT / "README.md"}


@pytest.mark.parametrize("page", WITH_PYTHON, ids=lambda page: page.name)
def test_a_page_s_python_runs(page, tmp_path):
    run_examples(page, tmp_path, ("python", "sh") if page.name == "benchmark.md" else ("python",))


def test_the_reference_is_up_to_date():
    subprocess.run([sys.executable, ROOT / "scripts/reference.py", "--check"], check=True)
