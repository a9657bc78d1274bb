import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = {page.name: page for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
TEXTS = {name: page.read_text(encoding="utf-8") for name, page in PAGES.items()}
EXAMPLES = [code for text in TEXTS.values() for code in re.findall(r"```python\n(.*?)```", text, re.DOTALL)]


@pytest.mark.parametrize("code", EXAMPLES, ids=range(len(EXAMPLES)))
def test_an_example_runs_and_its_own_assertion_holds(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "assert " in code
    exec(code, {})


@pytest.mark.parametrize("name", PAGES)
def test_a_page_has_current_tables_and_working_links(name):
    assert runpy.run_path(str(ROOT / "docs/update_tables.py"))["updated"](TEXTS[name]) == TEXTS[name]
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", TEXTS[name])
    assert [file for file, _ in links if not (PAGES[name].parent / file).exists()] == []
    assert [(file, part) for file, part in links if part and part not in anchors(file or name)] == []


def anchors(file):
    headings = re.findall(r"^#+ (.*)", TEXTS[Path(file).name], re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    assert [name for name in PAGES if f"(docs/{name})" not in TEXTS["README.md"]] == ["README.md"]
