"""Every example in a docstring or a page."""

import doctest
from pathlib import Path

import pytest

import leapers
import leapers.dask

ROOT = Path(__file__).parents[3]


@pytest.mark.parametrize(
    "module",
    [
        leapers,
        leapers._board,
        leapers._components,
        leapers._field,
        leapers._distances,
        leapers._piece,
        leapers._paths,
        leapers.dask,
    ],
)
def test_docstring_examples_pass(module):
    failed, attempted = doctest.testmod(module)
    assert attempted and not failed


@pytest.mark.parametrize(
    "page", ["README.md", "crates/leapers-py/README.md", "docs/python.md", "docs/rasters.md", "docs/recipes.md"]
)
def test_documentation_examples_pass(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    text = Path(page).read_text(encoding="utf-8").replace("```", "")
    failed, attempted = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, page, page, 0))
    assert attempted and not failed


def test_the_manual_documents_every_public_name():
    manual = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    members = [name for cls in (leapers.Board, leapers.Field) for name in vars(cls) if not name.startswith("_")]
    for name in [*leapers.__all__, *members]:
        assert any(prefix + name in manual for prefix in ("`", "`f.", "`Board.")), name
