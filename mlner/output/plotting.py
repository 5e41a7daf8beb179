"""Figures that need no display and leave pyplot's state alone."""

from io import BytesIO

from matplotlib.figure import Figure


class _NotebookFigure(Figure):
    def _repr_png_(self) -> bytes:
        image = BytesIO()
        self.savefig(image, format="png")
        return image.getvalue()


def new_figure(width: float, height: float) -> Figure:
    """A figure of this size in inches, which shows itself in a notebook."""
    return _NotebookFigure((width, height), layout="constrained")
