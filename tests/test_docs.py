import re
import shlex
from pathlib import Path

import pytest

from app.cli.main import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "models/README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(page, language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_the_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    commands = examples("command-line.md", "sh").splitlines()
    assert commands and all(main(shlex.split(command)[1:]) == 0 for command in commands)
    names = {}
    exec(
        examples("python-api.md", "python") + examples("survey-format.md", "python").replace("survey.fl", "wall.fl"),
        names,
    )
    assert names["result"]["headline"]["u"] > 0
    assert Path("0-simulated_0000.csv").read_bytes() == Path("records/simulated_0000.csv").read_bytes()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / (file or page.name)
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), anchor
