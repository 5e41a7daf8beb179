"""Run the notebooks, or those that are named, and save them with their outputs."""

import base64
import os
import re
import sys
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient
from PIL import Image

FOLDER = Path(__file__).resolve().parent


def executed(file: Path) -> str:
    """The notebook with new outputs, and nothing in them about this machine."""
    notebook = nbformat.read(file, as_version=4)
    with TemporaryDirectory() as scratch:
        client = NotebookClient(
            notebook, record_timing=False, coalesce_streams=True, resources={"metadata": {"path": FOLDER}}
        )
        client.execute(env=os.environ | {"TMPDIR": scratch, "IPYTHONDIR": scratch})
        scratch_folders = "|".join(map(re.escape, (str(Path(scratch).resolve()), scratch)))
    for output in (output for cell in notebook.cells for output in cell.get("outputs", ())):
        if "image/png" in output.get("data", ()):
            output.data["image/png"] = _with_palette(output.data["image/png"])
    notebook.metadata.language_info = {"name": "python"}
    local_paths = rf"({scratch_folders})/tmp\w+/|{re.escape(str(FOLDER.parent))}/"
    return re.sub(local_paths, "", nbformat.writes(notebook)) + "\n"


def _with_palette(png: str) -> str:
    """A chart has few colours, and takes a third of the room in 8 bits."""
    smaller = BytesIO()
    image = Image.open(BytesIO(base64.b64decode(png))).convert("RGB")
    image.quantize(method=Image.Quantize.MAXCOVERAGE).save(smaller, "png", optimize=True)
    return base64.b64encode(smaller.getvalue()).decode()


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:] or sorted(FOLDER.glob("*.ipynb"))):
        path.write_text(executed(path), encoding="utf-8")
        print(path.name)
