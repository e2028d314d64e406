"""The page: one HTML file with its styles, script and data inside."""

import base64
import hashlib
import math
from collections.abc import Sequence
from importlib.resources import files

import jinja2

from submito_tools import __version__
from submito_tools.report import payload, vocabulary
from submito_tools.report.entries import Entry, ranked
from submito_tools.report.performance import MEASURES, Evaluation, across
from submito_tools.report.summary import Summary

# Rows of the table that a reader without scripts gets.
STATIC_ROWS = 100
# In order: each uses what the earlier ones define.
_SCRIPTS = ("elements.js", "tracks.js", "protein.js", "table.js", "main.js")


def render_page(title: str | None, entries: Sequence[Entry], evaluations: Sequence[Evaluation]) -> bytes:
    entries, summary = ranked(entries), Summary(entries)
    # Galaxy's sanitizer drops script and style tags but prints what they hold, unless that is a comment.
    script = "<!--\n" + "\n".join(map(_asset, _SCRIPTS)) + "//-->"
    page = _template().render(
        title=title or ("Mitochondrial localization report" if entries else "Model performance report"),
        summary=summary,
        static_rows=[payload.table_row(entry) for entry in entries[:STATIC_ROWS]],
        packed_table=payload.packed_table(entries, summary),
        packed_details=payload.packed_details(entries),
        evaluations=evaluations,
        style=f"<!--\n{_asset('report.css')}-->",
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    # The sanitizer drops the charset declaration too.
    return page.encode("ascii", "xmlcharrefreplace")


def _asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text("ascii")


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "assets"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(thousands="{:,.0f}".format, decimal=_decimal)
    environment.tests["finite"] = math.isfinite
    environment.globals.update(
        version=__version__,
        CALLS=vocabulary.CALLS,
        COMPARTMENT_CALLS=vocabulary.COMPARTMENT_CALLS,
        BANDS=vocabulary.BANDS,
        MEASURES=MEASURES,
        across=across,
    )
    return environment.get_template("page.html")


def _decimal(value: float | None) -> str:
    return "" if value is None else f"{value:z.2f}"
