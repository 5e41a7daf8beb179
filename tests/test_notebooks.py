import runpy
from pathlib import Path

import nbformat
import pytest

FOLDER = Path(__file__).resolve().parent.parent / "notebooks"
SHOWN = {
    "1-social-listening": ["image/png", "Rising against the week before", "Indian Premier League"],
    "2-errors-and-audit": ["image/png", "North-East"],
    "3-train": ["image/png", "Kohli <b", "bilstm"],
    "4-teach-a-new-type": ["DISH</b>", "too small", "Paired bootstrap"],
    "5-new-pair": ["image/png", "Hardik Pandya <b"],
    "6-submission": ["from 2 networks", "B-", "interval"],
}


def assert_shows_its_results(name, text):
    cells = [cell for cell in nbformat.reads(text, as_version=4).cells if cell.cell_type == "code"]
    outputs = str([cell.outputs for cell in cells])
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    assert [text for text in SHOWN[name] if text not in outputs] == []
    assert [text for text in (f"{FOLDER.parent}/", "/tmp/", " posts/s", "Warning: ") if text in outputs] == []
    assert len(text) < 300_000


@pytest.mark.parametrize("name", [file.stem for file in sorted(FOLDER.glob("*.ipynb"))])
def test_a_notebook_is_saved_with_its_results_and_gives_them_again(name):
    file = FOLDER / f"{name}.ipynb"
    assert file.name in (FOLDER / "README.md").read_text()
    assert_shows_its_results(name, file.read_text(encoding="utf-8"))
    assert_shows_its_results(name, runpy.run_path(FOLDER / "renew.py")["executed"](file))
