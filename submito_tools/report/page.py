"""The page: one HTML file with its styles, script and data inside."""

import base64
import hashlib
import math
from collections.abc import Sequence
from importlib.resources import files

import jinja2

from submito_tools import __version__, records
from submito_tools.report import measures, payload, performance, vocabulary
from submito_tools.report.columns import columns_for, filters_for
from submito_tools.report.entries import Entry, ranked
from submito_tools.report.performance import Evaluation
from submito_tools.report.scans import Scan, strongest
from submito_tools.report.summary import Summary

# Rows of the table that a reader without scripts gets.
STATIC_ROWS = 100
# In order: each uses what the earlier ones define.
_SCRIPTS = ("elements", "address", "saving", "plots", "diagram", "tracks", "protein", "search", "table", "scan", "main")


def render_page(
    title: str | None, entries: Sequence[Entry], evaluations: Sequence[Evaluation], scans: Sequence[Scan]
) -> bytes:
    """The report on whichever of these are given."""
    entries, columns, filters = ranked(entries), columns_for(entries), filters_for(entries)
    subject = "Mitochondrial localization" if entries else "Substitution scan" if scans else "Model performance"
    # Galaxy's sanitizer drops script and style tags but prints what they hold, unless that is a comment.
    script = "<!--\n" + "\n".join(_asset(f"{name}.js") for name in _SCRIPTS) + "//-->"
    page = _template().render(
        title=title or f"{subject} report",
        summary=Summary(entries),
        columns=columns,
        filters=filters,
        static_entries=entries[:STATIC_ROWS],
        has_mature_sequences=any(entry.protein and entry.prediction.signal for entry in entries),
        evaluations=evaluations,
        scans=scans,
        strongest=strongest(scans),
        packed={
            "table": [payload.packed_table(entries, columns, filters)] if entries else [],
            "details": payload.packed_details(entries),
            "spreadsheet": [payload.packed_spreadsheet(entries)] if entries else [],
            "scans": map(payload.packed_scan, scans),
        },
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
    environment.filters.update(thousands="{:,.0f}".format, decimal="{:z.2f}".format)
    environment.tests.update(finite=math.isfinite, enough=performance.enough)
    environment.globals.update(
        version=__version__,
        records=records,
        measures=measures,
        performance=performance,
        CALLS=vocabulary.CALLS,
        COMPARTMENT_CALLS=vocabulary.COMPARTMENT_CALLS,
        DARK=vocabulary.DARK,
    )
    return environment.get_template("page.html")
