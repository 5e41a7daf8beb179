"""Figures that need no display and leave pyplot's state alone."""

from collections.abc import Iterable
from io import BytesIO

from mlner.errors import InputError, needs_extra
from mlner.files import FilePath, check_output, suffix_of, write_file

with needs_extra("plot", "A plot"):
    from matplotlib.backend_bases import FigureCanvasBase
    from matplotlib.figure import Figure


class _NotebookFigure(Figure):
    def _repr_png_(self) -> bytes:
        return _image(self, "png")


def new_figure(width: float, height: float) -> Figure:
    """A figure of this size in inches, which shows itself in a notebook."""
    return _NotebookFigure((width, height), layout="constrained")


def check_image_path(path: FilePath, *, inputs: Iterable[FilePath] = (), overwrite: bool) -> None:
    # PGF needs a TeX installation.
    if suffix_of(path)[1:] not in FigureCanvasBase.get_supported_filetypes().keys() - {"pgf"}:
        raise InputError(f"The name {path} does not say which image to write. End it in .png, .svg or .pdf.")
    check_output(path, inputs=inputs, overwrite=overwrite)


def save_figure(figure: Figure, path: FilePath, *, overwrite: bool) -> None:
    check_image_path(path, overwrite=overwrite)
    write_file(path, _image(figure, suffix_of(path)[1:]))


def _image(figure: Figure, format: str) -> bytes:
    image = BytesIO()
    figure.savefig(image, format=format, dpi=120)
    return image.getvalue()
