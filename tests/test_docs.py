"""The examples in the README and the tutorial run as printed."""

import re
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from genequorum.cli import app

ROOT = Path(__file__).resolve().parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def run_examples(page):
    """Run each block in turn; return what the commands printed and the Python names."""
    printed, names = [], {}
    for language, code in re.findall(r"```(python|sh)\n(.*?)```", page.read_text("utf-8"), re.S):
        if language == "python":
            exec(code, names)
        for line in re.findall(r"(?:^|\.venv/bin/)genequorum (.*)", code, re.M):
            result = CliRunner().invoke(app, shlex.split(line), catch_exceptions=False)
            assert result.exit_code == 0, result.output
            printed.append(result.stdout)
    return printed, names


def test_the_readme(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    printed, names = run_examples(ROOT / "README.md")
    assert "How many samples? About" in printed[0]
    written = {path.name for path in Path("genequorum-demo").iterdir()}
    assert written == {"report.html", "results.json", "genes.tsv", "panel.json", "figures"}
    assert names["panel"].genes


def test_the_tutorial(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    printed, names = run_examples(ROOT / "docs" / "tutorial.md")
    assert int(re.match(r"About (\d+) samples", printed[1])[1]) == pytest.approx(65, abs=8)
    assert "60% of its genes" in names["results"]["methods"]["paragraph"]
    assert 1 <= len(names["results"]["panel"]["genes"]) <= 10


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings
            ]
