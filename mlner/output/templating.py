"""Pages and cards from the Jinja2 templates in `templates/`."""

from functools import cache
from typing import Any

from mlner.highlight import as_html, printable


@cache
def _environment() -> Any:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("mlner.output"),
        autoescape=jinja2.select_autoescape(),
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["highlighted"] = lambda post: as_html(post.text, post.entities)
    return environment


def render(template: str, **values: Any) -> str:
    """A template filled in. In an .html one, the values are escaped."""
    return _environment().get_template(template).render(values)
