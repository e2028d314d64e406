"""The page: templates filled in."""

from collections import Counter
from collections.abc import Sequence

import jinja2

from submito_tools.io.metrics import Metric
from submito_tools.report.entries import Entry


def render_page(title: str | None, entries: Sequence[Entry], evaluations: Sequence[tuple[str, list[Metric]]]) -> str:
    templates = jinja2.Environment(loader=jinja2.PackageLoader(__package__, "assets"), autoescape=True)
    counts = Counter(entry.prediction.compartment for entry in entries)
    return templates.get_template("page.html").render(title=title, counts=counts, evaluations=evaluations)
