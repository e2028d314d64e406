"""mito-report, read in headless Chromium and Firefox as a biologist would read it."""

import io
import math
import re
import xml.etree.ElementTree as ElementTree
from contextlib import ExitStack

import pytest
from browsers import BROWSERS, launched, wait_for
from conftest import DATA, EXAMPLE, rows, run
from pypdf import PdfReader
from report_cases import CASES, CITRATE, MARKUP, MATRIX, MODEL, YEAST, case, write_inputs, write_scan

from submito_tools import __version__
from submito_tools.io.predictions import write_tsv
from submito_tools.records import COMPARTMENTS

OLD = DATA / "release-0.2.0"
LINKS = "#protein-table tbody a"
RANKED = ["CIT1", "@ARG5,6", MARKUP, "twin", "twin", "OXA1"]
RANKED += ["IFA38", "HSP10", "RAD28", "histone", "RAD2", "ACC1", "0012"]
# Whatever is shown must lie within the window, and within each box around it that hides or scrolls its overflow.
CLIPPED = """[...document.querySelectorAll(scope)].filter((e) => {
    if (!e.checkVisibility({ visibilityProperty: true }) || e.closest(".unstyled-only, option")) return false;
    const box = e.getBoundingClientRect();
    const frame = (e.ownerSVGElement ?? e.closest("dialog, .scroll, html")).getBoundingClientRect();
    return box.width && (box.left < Math.max(0, frame.left) - 1 || box.right > Math.min(innerWidth, frame.right) + 1
        || (e.ownerSVGElement && e.tagName === "text" && (box.top < frame.top - 3 || box.bottom > frame.bottom + 3))
        || (!e.ownerSVGElement && e.clientWidth && e.scrollWidth > e.clientWidth + 1));
}).map((e) => e.outerHTML.slice(0, 150))"""


def make_report(folder, *arguments):
    run("report", *arguments, "-o", folder / "report.html")
    return folder / "report.html"


@pytest.fixture(scope="module")
def metrics(tmp_path_factory):
    """From mito-eval: a model that is always right, and one that errs on the inner membrane, compared with it."""
    folder = tmp_path_factory.mktemp("metrics")
    # Three proteins of the intermembrane space, and 40 of each other compartment.
    truth = [(0, 1, 3)[i % 3] for i in range(120)] + [2] * 3
    lines = (
        f"p{i}\t{COMPARTMENTS[known]}\t<u>{i % 2}\t{'presequence' if known == 3 else 'none'}\n"
        for i, known in enumerate(truth)
    )
    (folder / "labels").write_text("id\tcompartment\tkingdom\tsignal\n" + "".join(lines))

    def predicted(i, call):
        if call is None:
            return case(f"p{i}", "M", "not_mitochondrial", 0.15, signal="none")[0]
        chances, flags = tuple(0.85 if k == call else 0.05 for k in range(4)), ("in_training",) * (i < 6)
        signal = "presequence" if call == 3 else "none"
        return case(f"p{i}", "M", COMPARTMENTS[call], 1, chances, flags, basis="sequence", signal=signal)[0]

    flawed = [None if i in (10, 16) else 3 if i % 6 == 1 else known for i, known in enumerate(truth)]
    for name, calls, more in (("perfect", truth, []), ("flawed", flawed, ["--compare", "perfect.tsv"])):
        with (folder / f"{name}.tsv").open("w") as stream:
            write_tsv(stream, [predicted(i, call) for i, call in enumerate([*calls, 3])])
        options = ["--labels", "labels", "--by", "kingdom", "--bootstrap", 200, "-o", f"{name}/metrics.tsv"]
        run("eval", f"{name}.tsv", *options, *more, cwd=folder)
    return [folder / name / "metrics.tsv" for name in ("perfect", "flawed")]


@pytest.fixture(scope="module")
def report(tmp_path_factory, metrics):
    folder = tmp_path_factory.mktemp("report")
    labelled = ["--metrics", *metrics, "--names", "perfect", MARKUP, "--title", f"</title><u>{MARKUP}"]
    scan = write_scan(folder / "scan.tsv", [CASES[1][1], CASES[4][1]])
    return make_report(folder, *write_inputs(folder, CASES), *labelled, "--scan", scan)


@pytest.fixture(scope="module")
def long_report(tmp_path_factory):
    """800 proteins. Of the ten in the matrix, three are new to the model."""
    folder = tmp_path_factory.mktemp("long")
    cases = [case(f"p{i}", "M" + "W" * i + "K", "not_mitochondrial", 0.1) for i in range(10, 800)]
    cases[:0] = [case(f"p{i}", "MK", "matrix", 0.9, MATRIX, ("in_training",) * (i > 2)) for i in range(10)]
    return make_report(folder, *write_inputs(folder, cases))


@pytest.fixture(scope="module", params=BROWSERS)
def browser(request):
    with launched(request.param) as browser:
        yield browser


@pytest.fixture
def visit(browser):
    """Opens a report. Any console message, script error, pop-up or request to the network fails the test."""
    browser.complaints.clear()
    with ExitStack() as tabs:

        def open_tab(path, fragment="", scripts=True, **size):
            page = tabs.enter_context(browser.tab(path.as_uri() + fragment, **size))
            if scripts:
                wait_for(lambda: browser.complaints or not page.texts(".without-scripts"))
            return page

        yield open_tab
    assert browser.complaints == []


def without(pattern, report, folder):
    (folder / "stripped.html").write_text(re.sub(pattern, "", report.read_text(), flags=re.DOTALL))
    return folder / "stripped.html"


def cells(page, table):
    found = page.each(f"#{table} tr:has(td)", "[...e.cells].map((cell) => cell.innerText)")
    return [[" ".join(text.split()) for text in row] for row in found]


def row_of(page, table, label):
    return next(row[1:] for row in cells(page, table) if row[0].startswith(label))


def is_open(page):
    return page.evaluate("document.querySelector('dialog').open")


def shows(page, name):
    wait_for(lambda: page.texts("dialog h2"), lambda found: found and found[0].startswith(name))
    page.settle()


def close(page):
    page.press("Escape")
    wait_for(lambda: not is_open(page) and "protein=" not in page.url)


def open_protein(page, name):
    if is_open(page):
        close(page)
    page.click(LINKS, name)
    shows(page, name)
    return page


def search(page, query):
    page.paste("#search", query)
    return page.texts(LINKS)


def assert_reads_without_scripts(page):
    assert page.text(".headline") == "6 of 13 proteins (46.2%) are predicted to be mitochondrial."
    assert "trained on 1 of these, which leaves 5 new predictions" in page.text("#summary")
    assert row_of(page, "protein-table", "OXA1") == [
        *("Inner membrane", "0.51 uncertain", "0.99", "Sequence", "Presequence 1 to 42"),
        *("Multi-pass 2 helices", "400", "Uncertain"),
    ]
    assert "download this report" in page.text(".without-scripts")
    assert row_of(page, "strongest", "R3A in CIT1") == ["0.90", "0.10", "lost"]
    assert not page.texts("#search")


# Explaining


def test_a_protein_opens_with_its_reasons_diagram_and_relatives(visit, report):
    page = open_protein(visit(report), "CIT1")
    assert page.text("dialog h2") == "CIT1 Citrate synthase"
    assert page.text("#reasons") == (
        "It is predicted to be in the mitochondrial matrix, with a confidence of 0.88. "
        "Its probability of being mitochondrial, 0.97, reaches the threshold of 0.25. "
        "The call rests on its relatives: it has a presequence cut after residue 24, no membrane helix "
        "and 88% identity to CS of Homo sapiens (known location: matrix)."
    )
    assert cells(page, "relatives")[:2] == [
        ["CS O75390", "Homo sapiens", "88% 95% aligned", "Matrix by experiment"],
        ["CIT2 P08679", YEAST, "74% 90% aligned", "Peroxisome, not mitochondria inferred"],
    ]
    assert [(name, p) for name, _, p in cells(page, "probabilities")] == [
        *(("Mitochondrial", "0.97"), ("Presequence", "0.98")),
        *(("Outer membrane", "0.01"), ("Intermembrane space", "0.02"), ("Inner membrane", "0.06"), ("Matrix", "0.91")),
    ]
    links = [f"https://www.uniprot.org/uniprotkb/{name}/entry" for name in ("P00890", "O75390", "P08679", "O75390")]
    assert page.each("dialog a", "e.href") == links

    open_protein(page, "OXA1")
    assert "but the call is flagged as uncertain; it could also be in the mitochondrial matrix." in page.text(
        "#reasons"
    )
    assert "cut after 42" in page.text("#diagram svg")
    bar, *regions = page.each("#diagram rect", "[e.x.baseVal.value, e.x.baseVal.value + e.width.baseVal.value]")
    drawn = [[round(400 * (x - bar[0]) / (bar[1] - bar[0])) for x in region] for region in regions]
    assert drawn == [[0, 42], [125, 146], [200, 219]]


def test_a_rejection_has_a_reason_with_the_threshold(visit, report):
    page = visit(report)
    assert "from a probability of 0.2551, the threshold" in page.text("#summary")
    assert open_protein(page, "IFA38").text("#reasons") == (
        "It is predicted to be outside mitochondria, with a confidence of 0.74. "
        "Its probability of being mitochondrial, 0.254, is below the threshold of 0.255. "
        "The call rests on its sequence: it has no presequence."
    )
    assert page.each("dialog .threshold", "e.style.left") == ["25.51%"]
    assert "--" not in page.text("dialog article")


def test_a_call_that_disagrees_with_the_known_location_says_so(visit, report):
    page = visit(report)
    assert "For 1 protein the call disagrees with the known location" in page.text("#summary")
    assert open_protein(page, "CIT1").text("#known") == "Known location: matrix and nucleus."
    close(page)
    page.choose("#call-filter", "Disagrees with known")
    assert [row[1] for row in cells(page, "protein-table")] == ["Not mitochondrial But known: matrix"]
    assert open_protein(page, "HSP10").text("#known") == "Known location: matrix. The call disagrees with it."


def test_confidence_is_the_tables_and_the_summary_splits_by_basis(visit, report):
    page = visit(report)
    stored = {row["id"]: row["confidence"][:4] for row in rows(report.with_name("predictions.tsv"))}
    assert row_of(page, "protein-table", "CIT1")[1] == stored[CITRATE] == "0.88"
    assert page.texts("#counts thead th") == ["Call", "Proteins", "Known", "Relatives", "Sequence", "Uncertain"]
    assert row_of(page, "counts", "Matrix") == ["3", "0", "1", "1", "0"]
    assert row_of(page, "counts", "Inner membrane") == ["2", "0", "0", "1", "1"]
    assert page.texts("[data-name=basis] svg")
    page.choose("#confidence-filter", "Uncertain")
    assert page.texts(LINKS) == ["OXA1"]
    page.choose("#confidence-filter", "0.8 or more")
    page.choose("#call-filter", "Any mitochondrial")
    assert page.texts(LINKS) == ["CIT1"]


def test_performance_says_what_it_covers_and_names_no_winner_on_few_proteins(visit, metrics, tmp_path):
    page = visit(make_report(tmp_path, "--metrics", *metrics))
    perfect, flawed = page.texts(".coverage")
    covers = "covers 117 of 124 proteins. It leaves out 6 that the model was trained on, 1 without a known location."
    assert perfect.startswith(f"{metrics[0]} {covers}")
    assert "the screen does not count" in perfect
    assert "The screen counts in its compartment figures too: 2 mitochondrial proteins had no call" in flawed
    assert "“No call” means that the screen rejected one" in page.text("#performance")
    assert row_of(page, "confusion-1", "Inner membrane") == ["0", "0", "17", "19", "2"]

    recall = next(row for row in rows(metrics[1]) if (row["metric"], row["class"]) == ("recall", "inner_membrane"))
    interval = f"{float(recall['ci_low']):.2f} to {float(recall['ci_high']):.2f}"
    assert page.texts("#classes-1 thead th") == ["Compartment", "Precision", "Recall", "MCC"]
    assert row_of(page, "classes-1", "Inner membrane")[:2] == ["1.00 n = 17", f"0.45 {interval}, n = 38"]
    assert row_of(page, "classes-0", "Intermembrane space") == ["too few n = 3"] * 3
    assert "1.00 to 1.00" not in page.text("#performance")
    assert row_of(page, "comparison-1", "GCC")[-1] == "Worse"
    assert row_of(page, "comparison-1", "Confident calls")[-1] == "No clear difference"
    assert [cell[:4] for cell in row_of(page, "whole-call-measures", "Right calls")] == ["1.00", "0.81"]
    assert [cell[:4] for cell in row_of(page, "signals-measures", "Presequence, F1")] == ["1.00", "0.79"]
    assert [row[0] for row in cells(page, "calibration-1")] == ["0.8-0.9"]
    page.click("summary")
    assert [row[0].split()[0] for row in cells(page, "groups-0")] == ["in_training", "<u>0", "<u>1"]
    assert not page.texts("#proteins")


# Sharing and finding


def test_filters_survive_back_forward_and_reload(visit, report, long_report):
    page = visit(report)
    page.go(long_report.as_uri())
    page.text("#shown")
    page.choose("#call-filter", "Matrix")
    page.choose("#training-filter", "Hide")

    def assert_three_rows():
        wait_for(lambda: page.texts("#shown"), ["1 to 3 of 3"])
        assert page.each("#filters select", "e.selectedOptions[0].text") == ["Matrix", "All", "Hide"]
        assert [row["\ufeffid"] for row in rows(page.download("#save-table")[1])] == ["p0", "p1", "p2"]

    page.travel(-1)
    wait_for(lambda: page.texts("#shown"), ["1 to 10 of 10"])
    assert page.each("#training-filter", "e.value") == [""]
    page.travel(1)
    assert_three_rows()
    # Out of the report altogether, and into it again.
    page.travel(-3)
    wait_for(lambda: page.texts(LINKS), RANKED)
    page.travel(3)
    assert_three_rows()
    page.click("nav a", "Summary")
    page.reload()
    assert_three_rows()


def test_a_link_holds_the_search_sorting_and_open_protein(visit, report):
    page = visit(report)
    page.click("#search")
    page.press(*"twin")
    page.click("th button", "Call")
    page.click("#protein-table tbody tr:last-child a")
    shows(page, "twin")
    shared = visit(report, "#" + page.url.partition("#")[2])
    shows(shared, "twin")
    assert shared.text(".sequence").startswith("MHHH")
    assert shared.each("#search", "e.value") + shared.texts(LINKS) == ["twin"] * 3
    assert shared.each("th[aria-sort=ascending]", "e.textContent") == ["Call"]
    page.travel(-1)
    wait_for(lambda: not is_open(page))
    # All of the typing is one step.
    page.travel(-2)
    wait_for(lambda: page.texts(LINKS), RANKED)


def test_a_stale_link_says_so_and_shows_the_table(visit, report):
    page = visit(report, "#protein=<u>gone&call=constructor&page=99&sort=-nothing")
    assert page.text("#unknown-protein").endswith("not in the report: <u>gone")
    assert page.texts(LINKS) == RANKED


def test_saving_gives_a_guarded_table_and_mature_sequences(visit, report):
    page = visit(report)
    search(page, "kinase\nCIT1\nRAD2\n0012")
    name, text = page.download("#save-table")
    kinase, citrate, *_ = saved = rows(text.removeprefix("\ufeff"))
    assert (name, len(saved)) == ("proteins.tsv", 4)
    assert list(kinase.values())[:3] == ["'=SUM(A1)", "'@ARG5,6", "'+kinase \u03b1"]
    wanted = {"gene": "CIT1", "compartment": "matrix", "p_mitochondrial": "0.9700", "p_matrix": "0.9100"}
    assert wanted.items() <= citrate.items()
    records = [record.split("\n") for record in page.download("#save-mature")[1].split(">")[1:]]
    assert [(header.split()[0], "".join(lines)) for header, *lines in records] == [
        ("=SUM(A1)", "W" * 70),
        (CITRATE, CASES[1][1].sequence[24:]),
        ("sp|P07276|RAD2_YEAST", CASES[10][1].sequence),
    ]


def test_search(visit, report):
    page = visit(report)
    assert page.texts(LINKS) == RANKED
    for query, found in {
        "RAD2": ["RAD2", "RAD28"],
        "ACC": ["ACC1"],
        "yeast": [],
        "synthase CITRATE": ["CIT1"],
        "p00890": ["CIT1"],
        "CISY1_YEAST": ["CIT1"],
        CITRATE: ["CIT1"],
        "repeated": ["twin", "twin"],
        "histone, 0012,": ["histone", "0012"],
        "@ARG5,6\nRAD2": ["@ARG5,6", "RAD2"],
        "RAD2 OXA1": ["RAD2", "OXA1"],
        "(.*": [],
    }.items():
        assert search(page, query) == found, query
    page.choose("#training-filter", "Hide")
    assert search(page, "rad2\r\nRAD\r\n\r\nOXA1 \r\nHSP10\r\ncarboxylase\r\nNOPE1\r\n") == ["RAD2", "OXA1", "ACC1"]
    assert page.texts("#remarks p") == [
        "Nothing matched: RAD, NOPE1",
        "Not a gene or id here, but found in descriptions: carboxylase",
        "Hidden by the filters: HSP10",
    ]


def test_sorting_is_numeric_with_empty_cells_last(visit, report):
    page = visit(report)
    for heading, column, first, last in [
        ("Length", "length", ["1,000", "400", "90"], "0"),
        ("P(mitochondrial)", "mitochondrial", ["0.99", "0.97", "0.90"], ""),
        ("P(mitochondrial)", "mitochondrial", ["0.01", "0.01", "0.02"], ""),
    ]:
        page.click("th button", heading)
        shown = page.texts(f"[data-column={column}]")
        assert (shown[:3], shown[-1]) == (first, last)


def test_saved_figures_have_titles_units_and_distinct_names(visit, report):
    page = visit(report)
    page.text("#heat-map svg")
    saved = [page.download(f'[data-name="{name}"] button') for name in page.each("figure", "e.dataset.name")]
    open_protein(page, "CIT1")
    saved += [page.download("#diagram button"), page.download("[data-name*=residues] button")]
    page.click("dialog button", "First 80")
    saved.append(page.download("[data-name*=residues] button"))
    for nth in (1, 2):
        page.go(f"{report.as_uri()}#protein=twin&copy={nth}")
        wait_for(lambda: page.text(".sequence")[1], " WH"[nth])
        saved.append(page.download("[data-name*=residues] button"))
    words = {}
    for name, content in saved:
        drawing = ElementTree.fromstring(content)
        lines = [element.text for element in drawing.findall("{http://www.w3.org/2000/svg}text")]
        assert "".join(lines).replace(" ", "") == drawing[0].text.replace(" ", "") != ""
        words[name] = " ".join(drawing.itertext())
    assert len(words) == len(saved) == 13
    for name, expected in {
        "basis.svg": ["% of proteins"],
        "confusion-1-perfect.svg": ["perfect: known against predicted"],
        "CIT1-P00890-scan.svg": ["CIT1", "Change in P(presequence)"],
        "CIT1-P00890-diagram.svg": ["CIT1", "Presequence", "Position (residues)"],
        "CIT1-P00890-residues-1-1000.svg": ["CIT1", "log-odds", "Kyte-Doolittle"],
        "CIT1-P00890-residues-1-80.svg": ["residues 1 to 80"],
    }.items():
        assert all(text in words[name] for text in expected), name


def test_a_double_click_leaves_the_protein_open(visit, report):
    # So wide that the ids lie beside the dialog, where a single click closes it.
    page = visit(report, width=1600)
    page.evaluate("addEventListener('mousedown', (e) => (window.lastPress = [e.detail, e.target.tagName]), true)")

    def double_click():
        if "protein=" in page.url:
            shows(page, "CIT1")
            close(page)
        page.click(LINKS, "CIT1", across=0.1, times=2, pause=150)
        return page.evaluate("lastPress")

    # On a busy machine the second click may come too late to count, or before the dialog is there.
    wait_for(double_click, [2, "DIALOG"])
    page.settle()
    assert is_open(page)
    assert "protein=" in page.url
    page.click_at(10, 300)
    wait_for(lambda: not is_open(page) and "protein=" not in page.url)
    assert page.evaluate("document.activeElement.textContent") == "CIT1"


def test_residue_values_by_keyboard_and_touch(visit, report):
    page = visit(report)
    page.focus(LINKS, "CIT1")
    page.press("Enter")
    shows(page, "CIT1")
    page.focus("#residue")
    page.press(*"600")
    assert page.text("dialog .readout") == "S600: evidence not read, hydropathy -0.8, net charge 0"
    page.press("Tab", "Home", "PageDown", "Left")
    assert page.text("dialog .readout") == "L10: evidence 0.09, hydropathy -0.2, net charge 5, presequence"
    page.press("End", "Right")
    assert page.text("dialog .readout").startswith("Y1000:")
    page.click("dialog button", "First 80", pointer="touch")
    wait_for(lambda: page.texts("[data-name$=residues-1-80]"))
    page.click("[data-track='Net charge'] rect", across=49.5 / 80, pointer="touch")
    wait_for(lambda: page.text("dialog .readout"), "E50: evidence 0, hydropathy -3.5, net charge -11")


@pytest.mark.parametrize("width", [320, 1280])
def test_paging_keeps_the_focus_and_first_row_in_view(visit, long_report, width):
    page = visit(long_report, "#page=30", width=width, height=600)
    page.focus("#next")
    seen = """[document.activeElement, document.querySelector(link)].map((e) => {
        const box = e.getBoundingClientRect();
        return e.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2)) && e.textContent;
    })"""
    for first in ("p750", "p775", "p775"):
        page.press("Enter")
        assert page.evaluate(seen, link=LINKS) == ["Next", first]
    assert open_protein(page, "p799").text(".sequence").replace(" ", "") == "M" + "W" * 799 + "K"


def test_a_printed_protein_is_whole_and_alone(visit, report):
    page = open_protein(visit(report), "CIT1")
    text = "".join("".join(sheet.extract_text().split()) for sheet in PdfReader(io.BytesIO(page.pdf())).pages)
    for part in ("Citratesynthase", "cutafterresidue24", "CIT2", "Hydropathy", "WYWYWYWYWY"):
        assert part in text
    assert text.count("S" * 10) == 86
    assert "RAD28" not in text


def test_nothing_is_clipped_on_a_small_phone(visit, report):
    page = visit(report, width=320, height=600)
    page.text("#heat-map svg")
    page.click("summary")
    assert page.evaluate(CLIPPED, scope="html, body *") == []
    for name in ("CIT1", "OXA1", MARKUP):
        open_protein(page, name).text("dialog [data-track]")
        assert page.evaluate(CLIPPED, scope="dialog, dialog *") == []


# Scans


def test_a_scan_alone_is_a_heat_map_for_keyboard_and_touch(visit, report, tmp_path):
    page = visit(make_report(tmp_path, "--scan", report.with_name("scan.tsv")))
    page.text("#heat-map svg")
    fills = dict(page.each("[data-variant]", "[e.dataset.variant, e.getAttribute('fill')]"))
    assert len(fills) == 39 * 20
    expected = {"L2L": "#fff", "L2A": "rgb(255,255,255)", "R11P": "rgb(213,94,0)", "L2C": "#c9cfd4"}
    assert expected.items() <= fills.items()
    page.focus("#scan-choice")
    page.press("Tab", "Right", "Right", "Down")
    lost = "P(presequence) 0.90 to 0.10 (-0.80), P(mitochondrial) 0.97 to 0.57 (-0.40), lost"
    assert page.text(".readout") == f"R3K: {lost}"
    page.click("[data-variant=L5C]", pointer="touch")
    wait_for(lambda: page.text(".readout"), "L5C: not scored")
    page.choose("#scan-choice", MARKUP)
    page.reload()
    wait_for(lambda: page.each("[data-variant=K2A]", "1"))
    assert page.each("#scan-choice", "e.value") == [MARKUP]


# Other inputs and viewers


def test_summary_and_figures_need_no_scripts(visit, report, tmp_path):
    page = visit(without("<script>.*</script>", report, tmp_path), scripts=False)
    assert_reads_without_scripts(page)
    assert "Inner membrane 2 Matrix 3" in page.text("[data-name=compartments] svg")
    about = page.text("#about")
    assert all(text in about for text in (MODEL, f"submito-tools {__version__}", "10.1126/science.ade2574"))
    assert not page.each("img, u", "1")


def test_galaxy_sanitizer_leaves_a_readable_page(visit, browser, report, tmp_path):
    """Like Galaxy's, this drops comments and forbidden tags, but keeps the text inside those tags."""
    forbidden = r"<!--.*?-->|</?(script|style|meta|link|title|svg|g|text|path|rect|circle|summary)\b[^>]*>"
    page = visit(without(forbidden, report, tmp_path), scripts=False)
    assert_reads_without_scripts(page)
    visible = page.text("body")
    assert "é" in visible
    assert not re.search(r"[{}]|\w{60}|0 is chance, 1 is perfect\)", visible), "code, data or figure labels leak"


def test_markup_stays_text(visit, report):
    page = open_protein(visit(report), "CIT1")
    assert cells(page, "relatives")[2][:2] == [f"{MARKUP} {MARKUP}", MARKUP]
    assert open_protein(page, MARKUP).text("dialog h2") == f"{MARKUP} <u>{MARKUP}</u>"
    assert page.texts("dialog .notice") == ["<u>odd</u>"]
    assert page.text("h1") == f"</title><u>{MARKUP}"
    assert not page.each("img, u", "1")
    assert "has a header but no sequence" in open_protein(page, "0012").text("dialog article")


def test_regions_stand_in_for_explanations(visit, report, tmp_path):
    table = report.with_name("predictions.tsv")
    page = open_protein(visit(make_report(tmp_path, table)), "sp|P39952|OXA1_YEAST")
    assert page.text("#diagram .note").startswith("Presequence: 1 to 42. To see where its membrane segments lie")
    assert cells(open_protein(page, CITRATE), "relatives") == [["CS O75390", "88%", "Matrix"]]
    page = visit(make_report(tmp_path, table, "--regions", report.with_name("regions.tsv")))
    open_protein(page, "sp|P39952|OXA1_YEAST")
    assert page.text("#diagram .note") == "Presequence: 1 to 42. Membrane helix: 126 to 146, 201 to 219."


def test_files_of_release_0_2_0(visit, tmp_path):
    inputs = [OLD / "predictions.tsv", "--explain", OLD / "explanations.npz", "--metrics", OLD / "metrics.tsv"]
    page = visit(make_report(tmp_path, *inputs))
    headings = ["Protein", "Call", "Confidence", "P(mitochondrial)", "Length", "Flags"]
    assert page.texts("#protein-table th") == headings
    assert "the lowest probability that counted as mitochondrial is 0.4197" in page.text("#summary")
    assert "covers 30 of 40 proteins. It leaves out 10 that the model was trained on" in page.text(".coverage")
    assert len(cells(page, "classes-0")) == 4
    search(page, "P40305")
    reasons = open_protein(page, "P40305").text("#reasons")
    assert "outer membrane, with a confidence of 0.35" in reasons
    assert re.search(r"Residues \d+ to \d+ speak most for the call, and \d of the 5 most similar", reasons)
    assert (len(page.texts("[data-track]")), len(cells(page, "neighbours"))) == (3, 5)
    # A clear negative, which that release did not explain.
    page.go(page.url.replace("protein=P40305", "protein=P80482"))
    shows(page, "P80482")
    assert "0.03, is below the model's threshold" in page.text("#reasons")
    assert len(page.texts("[data-track]")) == 2


def test_a_table_from_deepmito(visit, tmp_path):
    page = visit(make_report(tmp_path, OLD / "deepmito.tsv", "--fasta", DATA / "queries.fasta"))
    assert [row[1:3] for row in cells(page, "protein-table")] == [
        *(["Inner membrane", "0.80"], ["Intermembrane space", "0.48"], ["Matrix", "0.20"])
    ]
    assert open_protein(page, page.text(LINKS)).text("#reasons").endswith("0.88, reaches the model's threshold.")


@pytest.fixture(scope="module")
def predicted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("predicted")
    run("predict", EXAMPLE, "--explain", folder / "explain.dat", "-o", folder / "table.dat")
    return make_report(folder, folder / "table.dat", "--explain", folder / "explain.dat")


def test_every_call_of_mito_predict_has_a_reason(visit, predicted):
    page, table = visit(predicted), rows(predicted.with_name("table.dat"))
    assert len(page.texts(LINKS)) == len(table)
    for name in page.texts(LINKS):
        assert "threshold" in open_protein(page, name).text("#reasons")


def test_another_predictors_table_is_enough(visit, tmp_path):
    (tmp_path / "calls.csv").write_text("Entry,Compartment\nP00890,Matrix\nP04840,MOM\n")
    page = visit(make_report(tmp_path, tmp_path / "calls.csv"))
    assert "take every protein to be mitochondrial" in page.text("#summary")
    assert [count for _, count in cells(page, "counts")] == ["1", "0", "0", "1"]
    assert cells(page, "protein-table") == [["P00890", "Matrix"], ["P04840", "Outer membrane"]]
    assert "make the report with --fasta" in open_protein(page, "P00890").text("dialog article")


def test_assumed_calls_and_missing_classes_are_not_findings(visit, tmp_path):
    chances = (0.05, 0.05, math.nan, 0.9)
    cases = [case("a", "MK", "matrix", 0.1, chances, ("below_threshold",)), case("b", "MK", "matrix", 0.9, chances)]
    page = visit(make_report(tmp_path, *write_inputs(tmp_path, cases)[:3]))
    for text in ("1 of 2 proteins", "1 protein that fell below", "cannot predict the intermembrane space."):
        assert text in page.text("#summary")
    assert [count for _, count in cells(page, "counts")] == ["0", "n/a", "0", "2"]
    assert open_protein(page, "a").text("#reasons").startswith("If it were mitochondrial, it would be in the")
    assert len(page.texts("[data-track]")) == 2
