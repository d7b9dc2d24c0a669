"""The HTML page: one file that needs no network."""

import base64
from pathlib import Path
from typing import Any

import jinja2


def render_page(results: dict[str, Any], figures: Path) -> str:
    """Fill the template from the content of results.json and the SVG files in ``figures``."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("genequorum.report", "page"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["show"] = _show
    # As images, figures can run no script and their ids cannot clash.
    environment.globals["image"] = lambda name: (
        "data:image/svg+xml;base64,"
        + base64.b64encode((figures / f"{name}.svg").read_bytes()).decode("ascii")
    )
    return environment.get_template("report.html").render(results)


def _show(number: float | None, spec: str = ",") -> str:
    return "–" if number is None else format(number, spec).replace("-", "−")
