"""The manual's links lead somewhere, and its examples run."""

import doctest
import json
import re
from pathlib import Path

import pytest

from companion.cli import COMMANDS, main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", text_of(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links(page):
    for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', text_of(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page():
    assert [
        page.name
        for page in (ROOT / "docs").glob("*.md")
        if f"(docs/{page.name})" not in text_of("README.md")
    ] == []


def test_every_command_is_described():
    assert [name for name in COMMANDS if f"`{name}`" not in text_of("docs/commands.md")] == []


def test_the_python_example():
    failed, tried = doctest.testfile(str(ROOT / "docs/formats.md"), module_relative=False, encoding="utf-8")
    assert (failed, tried) == (0, 7)


def test_the_example_log(tmp_path, capsys):
    (tmp_path / "game.jsonl").write_text(re.search(r"(?s)```json\n(.*?)```", text_of("docs/formats.md"))[1])
    assert main(["replay", str(tmp_path / "game.jsonl"), "--json"]) == 0
    assert [json.loads(line)["hands"] for line in capsys.readouterr().out.splitlines()] == [[5, 6], [5, 7]]
