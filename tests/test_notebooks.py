from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

FOLDER = Path(__file__).parent.parent / "notebooks"


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("train", ["image/png", "Virat Kohli <b"]),
        ("errors-and-audit", ["image/png", "North-East"]),
        ("social-listening", ["image/png", "Rising against the week before", "Indian Premier League"]),
        ("submission", ["B-", "interval"]),
        ("new-pair", ["Snehal Jadhav <b", "predictions"]),
    ],
)
def test_a_notebook_runs_and_shows_its_results(name, shown, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    notebook = nbformat.read(FOLDER / f"{name}.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": FOLDER}}).execute()
    outputs = str([cell.get("outputs") for cell in notebook.cells])
    assert [text for text in shown if text not in outputs] == []
