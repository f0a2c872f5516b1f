import ast
import doctest
import importlib
import re
import shlex
import shutil

import pytest

import addml
import hierarchy
from addml import encoder, metric
from tests.helpers import DEMO, ROOT, write_csv

LAYERS = """errors progress arrays reusable config vectors hardware devices corpus encoder metric
opinions tagger recipes topics issues edits report store pipeline result api cli __main__
research""".split()
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]
PAGES += [ROOT / "addml" / "tagger" / "CARD.md"]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_run_one_way():
    for path in set((ROOT / "addml").rglob("*.py")) - {ROOT / "addml" / "__init__.py"}:
        layer = LAYERS.index(path.relative_to(ROOT / "addml").parts[0].removesuffix(".py"))
        for top, below, *_ in (f"{name}.".split(".") for name in imports(path)):
            assert top not in ("launch", "configs", "tests", "torch"), path
            assert top != "addml" or below not in LAYERS[layer + 1 :], f"{path} imports {below}"


def test_hierarchy_needs_only_numpy_and_scipy():
    import sys

    used = {
        name.split(".")[0] for path in (ROOT / "hierarchy").glob("*.py") for name in imports(path)
    }
    assert used - set(sys.stdlib_module_names) == {"hierarchy", "numpy", "scipy"}


def test_docstring_examples():
    sources = [p for top in ("addml", "hierarchy", "launch") for p in (ROOT / top).rglob("*.py")]
    names = [
        ".".join(p.relative_to(ROOT).with_suffix("").parts)
        for p in sources
        if b">>>" in p.read_bytes()
    ]
    results = [doctest.testmod(importlib.import_module(name)) for name in names]
    assert results and not any(result.failed for result in results)


def test_the_docs_list_every_public_name_and_setting():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    for name in [
        *addml.__all__,
        *encoder.__all__,
        *metric.__all__,
        *hierarchy.__all__,
        *vars(addml.Config()),
    ]:
        assert re.search(rf"`(\w+\.)?{name}\b", text), name


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_examples_and_commands_work(page, hub, command, tmp_path, monkeypatch):
    text = page.read_text("utf-8")
    for target in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / target).exists(), target
    hub()
    monkeypatch.chdir(tmp_path)
    for name in ("reviews.csv", "next-month.csv"):
        shutil.copy(DEMO, name)
    write_csv(tmp_path / "edits.csv", [("phrase", "group"), ("charger", "battery")])
    write_csv(tmp_path / "topics.csv", [("topic",), ("Power",), ("Money",)])
    for line in re.findall(r"^addml (.*?)(?: +#.*)?$", text, re.MULTILINE):
        assert command(*shlex.split(line))[0] == 0, line
    scope = {}
    for code in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(code, scope)
