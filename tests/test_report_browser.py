"""mito-report, read in headless Chromium as a biologist would read it."""

import math
import re
import shutil
import xml.etree.ElementTree as ElementTree
from contextlib import ExitStack, contextmanager

import pytest
from conftest import EXAMPLE, rows, run
from playwright.sync_api import expect, sync_playwright
from report_cases import CASES, MARKUP, MODEL, case, write_inputs

from submito_tools import __version__
from submito_tools.io.predictions import write_tsv


def make_report(folder, *arguments):
    run("report", *arguments, "-o", folder / "report.html")
    return folder / "report.html"


@pytest.fixture(scope="module")
def metrics(tmp_path_factory):
    """From mito-eval: one recipe that is always right, and one that puts half of the inner membrane in the matrix."""
    folder = tmp_path_factory.mktemp("metrics")
    names = ["outer_membrane", "inner_membrane", "intermembrane_space", "matrix"]
    labels = folder / "labels.tsv"
    labels.write_text("id\tcompartment\tkingdom\n" + "".join(f"p{i}\t{names[i % 4]}\t<u>{i % 3}\n" for i in range(40)))
    for recipe in ("perfect", "flawed"):
        calls = [3 if recipe == "flawed" and i % 8 == 1 else i % 4 for i in range(40)]
        chances = [tuple(0.85 if k == call else 0.05 for k in range(4)) for call in calls]
        with (folder / "oof.tsv").open("w") as stream:
            write_tsv(stream, [case(f"p{i}", "M", names[calls[i]], 0.9, chances[i])[0] for i in range(40)])
        run("eval", folder / "oof.tsv", "--labels", labels, "--by", "kingdom", "-o", folder / recipe / "metrics.tsv")
    return [folder / recipe / "metrics.tsv" for recipe in ("perfect", "flawed")]


@pytest.fixture(scope="module")
def report(tmp_path_factory, metrics):
    folder = tmp_path_factory.mktemp("report")
    labelled = ["--metrics", *metrics, "--names", "perfect", MARKUP, "--title", f"</title><u>{MARKUP}"]
    return make_report(folder, *write_inputs(folder, CASES), *labelled)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "these tests need chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Opens a report. Any console message, script error, pop-up or request for anything else fails the test."""

    @contextmanager
    def watched(path, **options):
        complaints = []
        with browser.new_context(offline=True, **options) as context:
            page = context.new_page()
            for event in ("console", "pageerror", "dialog"):
                page.on(event, lambda complaint: complaints.append(complaint))
            page.on("request", lambda request: request.url == path.as_uri() or complaints.append(request.url))
            page.goto(path.as_uri())
            if options.get("java_script_enabled", True):
                expect(page.locator("#without-scripts")).to_have_count(0)
            yield page
        assert complaints == []

    with ExitStack() as stack:
        yield lambda path, **options: stack.enter_context(watched(path, **options))


def cells(page, table):
    found = page.locator(f"#{table} tr:has(td)").all()
    return [[" ".join(text.split()) for text in row.locator("th, td").all_inner_texts()] for row in found]


def listed(page):
    return page.locator("#protein-table tbody button").all_inner_texts()


def open_protein(page, name, nth=0):
    page.get_by_role("button", name=name, exact=True).nth(nth).click()
    expect(page.locator("dialog[open] h2")).to_have_text(name)
    return page.locator("dialog")


def downloaded(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value.path().read_text(encoding="utf-8")


def assert_reads_without_scripts(page):
    expect(page.locator(".headline")).to_have_text("4 of 6 proteins (66.7%) are predicted to be mitochondrial.")
    expect(page.locator("#summary")).to_contain_text("trained on 1 of these, which leaves 3 new predictions")
    assert cells(page, "counts") == [
        ["Outer membrane", "1", "0", "1", "0"],
        ["Intermembrane space", "0", "0", "0", "0"],
        ["Inner membrane", "1", "0", "0", "1"],
        ["Matrix", "2", "2", "0", "0"],
        ["Not mitochondrial", "1", "1", "0", "0"],
        ["Not scored", "1", "", "", ""],
    ]
    assert cells(page, "protein-table")[3] == ["twin", "Inner membrane", "Low", "0.90", "0.59", "30", "Repeated id"]
    assert ["Inner membrane", "0", "0", "5", "5"] in cells(page, "confusion-1")
    expect(page.locator("#without-scripts")).to_contain_text("download this report")
    expect(page.locator("#search")).to_be_hidden()


def test_summary_and_figures_need_no_scripts(visit, report):
    page = visit(report, java_script_enabled=False)
    assert_reads_without_scripts(page)
    diagram = page.locator("[data-name=compartments] svg")
    expect(diagram).to_be_visible()
    assert re.search(r"Inner membrane\s+1\s+Matrix\s+2", diagram.text_content())
    about = page.locator("#about").inner_text()
    assert all(text in about for text in (MODEL, f"submito-tools {__version__}", "10.1126/science.ade2574"))


def test_galaxy_sanitizer_leaves_a_readable_page(visit, report, tmp_path):
    """Like Galaxy's, this drops comments and forbidden tags, but keeps the text inside those tags."""
    text = re.sub(r"<!--.*?-->", "", report.read_text(), flags=re.DOTALL)
    text = re.sub(r"</?(script|style|meta|link|title|svg|g|text|path|rect|circle|summary)\b[^>]*>", "", text)
    (tmp_path / "sanitized.html").write_text(text)
    page = visit(tmp_path / "sanitized.html", java_script_enabled=False)
    assert_reads_without_scripts(page)
    visible = page.locator("body").inner_text()
    assert "é" in visible
    assert not re.search(r"[{}]|\w{60}|0 is chance, 1 is perfect\)", visible), "code, data or figure labels leak"


def test_search_and_filters(visit, report):
    page = visit(report)
    citrate = "sp|P00890|CISY1_YEAST"
    assert listed(page) == [citrate, MARKUP, "twin", "twin", "histone", "0012"]
    for query, found in {
        "cit1": [citrate],
        "synthase CITRATE": [citrate],
        "repeated": ["twin", "twin"],
        "histone, 0012,": ["histone", "0012"],
        "(.*": [],
    }.items():
        page.fill("#search", query)
        assert listed(page) == found
    expect(page.locator("#shown")).to_contain_text("No protein matches")
    page.fill("#search", "")
    page.select_option("#call-filter", label="Not scored")
    assert listed(page) == ["0012"]
    page.select_option("#call-filter", label="Any mitochondrial")
    page.select_option("#band-filter", "High")
    assert downloaded(page, page.locator("#save-ids")).split() == listed(page) == [citrate, MARKUP]
    page.select_option("#training-filter", "Hide")
    assert listed(page) == [MARKUP]


def test_sorting_is_numeric_with_empty_cells_last(visit, report):
    page = visit(report)
    for heading, column, expected in [
        ("Length", 5, ["1,000", "90", "30", "30", "21", "0"]),
        ("P(mitochondrial)", 3, ["0.97", "0.90", "0.85", "0.70", "0.02", ""]),
        ("P(mitochondrial)", 3, ["0.02", "0.70", "0.85", "0.90", "0.97", ""]),
    ]:
        page.get_by_role("button", name=heading).click()
        assert [row[column] for row in cells(page, "protein-table")] == expected


def test_a_protein_shows_why(visit, report):
    page = visit(report)
    view = open_protein(page, "sp|P00890|CISY1_YEAST")
    for text in ("Matrix, with high confidence", "learned from this very sequence", "not read residues 385 to 872"):
        expect(view).to_contain_text(text)
    assert [(name, p) for name, _, p in cells(page, "probabilities")] == [
        ("Outer membrane", "0.01"),
        ("Intermembrane space", "0.02"),
        ("Inner membrane", "0.06"),
        ("Matrix", "0.91"),
    ]
    assert cells(page, "neighbours") == [["O75390", "Matrix", "0.88"], [MARKUP, "Inner membrane + Matrix", "0.50"]]
    links = [link.get_attribute("href") for link in view.locator("a").all()]
    assert links == [f"https://www.uniprot.org/uniprotkb/{name}/entry" for name in ("P00890", "O75390")]

    def point_at(position, among):
        track = view.locator("[data-track=charge] rect")
        track.hover(position={"x": track.bounding_box()["width"] * (position - 0.5) / among, "y": 5}, force=True)
        return view.locator(".readout")

    expect(point_at(600, 1000)).to_contain_text("evidence not read, hydropathy -0.8, charge 0")
    view.get_by_role("button", name="First 80").click()
    expect(point_at(10, 80)).to_have_text("L10: evidence 0.09, hydropathy -0.2, charge 5")
    expect(point_at(23, 80)).to_contain_text("D23: evidence -0.03")
    expect(point_at(50, 80)).to_have_text("E50: evidence 0, hydropathy -3.5, charge -11")
    page.keyboard.press("Escape")
    expect(view).to_be_hidden()


def test_repeated_ids_and_unscored_records_open(visit, report):
    page = visit(report)
    for nth, call, residues in [(0, "Outer membrane", "MWWW"), (1, "Inner membrane", "MHHH")]:
        view = open_protein(page, "twin", nth)
        expect(view.locator(".headline")).to_contain_text(call)
        expect(view.locator(".sequence")).to_contain_text(residues)
        view.get_by_role("button", name="Close").click()
    expect(open_protein(page, "0012")).to_contain_text("has a header but no sequence")


def test_markup_stays_text(visit, report):
    page, static = visit(report), visit(report, java_script_enabled=False)
    view = open_protein(page, MARKUP)
    expect(view).to_contain_text(f"<u>{MARKUP}</u>")
    expect(view.locator(".notice")).to_have_text("<u>odd</u>")
    for shown in (page, static):
        assert shown.title() == shown.locator("h1").inner_text() == f"</title><u>{MARKUP}"
        assert cells(shown, "protein-table")[1][0] == f"{MARKUP} <u>{MARKUP}</u>"
        assert shown.locator("img, u").count() == 0


def test_every_figure_saves_as_svg(visit, report):
    page = visit(report)
    saved = [downloaded(page, button) for button in page.get_by_role("button", name="Save as SVG").all()]
    view = open_protein(page, MARKUP)
    expect(view.locator("svg")).to_be_visible()
    saved.append(downloaded(page, view.get_by_role("button", name="Save as SVG")))
    labels = ["Matrix", "Confidence", "MCC", "Known", "Probability", "Known", "Probability", MARKUP]
    for text, label in zip(saved, labels, strict=True):
        drawing = ElementTree.fromstring(text)
        assert drawing.tag == "{http://www.w3.org/2000/svg}svg"
        assert label in "".join(drawing.itertext())


def test_a_phone_needs_no_sideways_scrolling(visit, report):
    page = visit(report, viewport={"width": 375, "height": 700})
    view = open_protein(page, "sp|P00890|CISY1_YEAST")
    expect(view.locator("svg")).to_be_visible()
    for part in (page.locator("html"), view):
        assert part.evaluate("element => element.scrollWidth <= element.clientWidth")


def test_recipes_side_by_side_without_predictions(visit, metrics, tmp_path):
    page = visit(make_report(tmp_path, "--metrics", *metrics))
    assert page.locator("#mcc thead th").all_inner_texts() == ["Compartment", *map(str, metrics)]
    mcc = next(row for row in rows(metrics[1]) if (row["metric"], row["class"]) == ("mcc", "inner_membrane"))
    flawed = f"0.65 {float(mcc['ci_low']):.2f} to {float(mcc['ci_high']):.2f}, n = 10"
    assert cells(page, "mcc")[2] == ["Inner membrane", "1.00 1.00 to 1.00, n = 10", flawed]
    [(span, mean, right)] = cells(page, "calibration-1")
    assert (span, mean, right[:4]) == ("0.8-0.9", "0.85", "0.88")
    page.get_by_text("By group").first.click()
    assert [row[0] for row in cells(page, "groups-0")] == ["<u>0", "<u>1", "<u>2"]
    assert page.locator("#proteins").count() == 0


def test_pages_reach_every_protein(visit, tmp_path):
    chances = (0.1, 0.1, 0.1, 0.7)
    cases = [case(f"p{i}", "M" + "W" * i + "K", "matrix", 0.9, chances) for i in range(430)]
    page = visit(make_report(tmp_path, *write_inputs(tmp_path, cases)))
    page.click("#next")
    assert listed(page) == [f"p{i}" for i in range(25, 50)]
    page.click("#previous")
    expect(page.locator("#previous")).to_be_disabled()
    assert len(downloaded(page, page.locator("#save-ids")).split()) == 430
    page.fill("#search", "p429")
    expect(open_protein(page, "p429").locator(".sequence")).to_have_text("M" + "W" * 429 + "K")


def test_report_of_mito_predict(visit, tmp_path):
    table, explain = tmp_path / "predictions.dat", tmp_path / "explain.dat"
    run("predict", EXAMPLE, "--explain", explain, "-o", table)
    page = visit(make_report(tmp_path, table, "--explain", explain))
    assert sorted(listed(page)) == sorted(row["id"] for row in rows(table))
    view = open_protein(page, listed(page)[0])
    expect(view.locator("[data-track]")).to_have_count(3)
    expect(view.locator("#neighbours a")).to_have_count(5)


def test_a_clear_negative_says_why_it_has_no_evidence(visit, tmp_path):
    run("predict", EXAMPLE, "--explain", "why", "-o", "table", cwd=tmp_path)
    view = open_protein(
        visit(make_report(tmp_path, tmp_path / "table", "--explain", tmp_path / "why")), "sp|P04040|CATA_HUMAN"
    )
    expect(view).to_contain_text("--no-first-pass")
    expect(view).not_to_contain_text("shaded by evidence")


def test_another_predictors_table_is_enough(visit, tmp_path):
    (tmp_path / "calls.csv").write_text("Entry,Compartment\nP00890,Matrix\nP04840,MOM\n")
    page = visit(make_report(tmp_path, tmp_path / "calls.csv"))
    expect(page.locator("#summary")).to_contain_text("take every protein to be mitochondrial")
    assert [count for _, count in cells(page, "counts")] == ["1", "0", "0", "1"]
    expect(open_protein(page, "P00890")).to_contain_text("make the report with --fasta")


def test_assumed_calls_and_missing_classes_are_not_findings(visit, tmp_path):
    chances = (0.05, 0.05, math.nan, 0.9)
    cases = [case("a", "MK", "matrix", 0.1, chances, ("below_threshold",)), case("b", "MK", "matrix", 0.9, chances)]
    page = visit(make_report(tmp_path, *write_inputs(tmp_path, cases)[:3]))
    for text in ("1 of 2 proteins", "1 protein that fell below", "cannot predict the intermembrane space."):
        expect(page.locator("#summary")).to_contain_text(text)
    counts = cells(page, "counts")
    assert (counts[1][1], counts[3]) == ("n/a", ["Matrix", "2", "1", "0", "1"])
    expect(open_protein(page, "a").locator("[data-track]")).to_have_count(2)


def test_every_flag_is_put_in_plain_words(visit, tmp_path):
    flags = (
        *("empty", "nucleotide", "all_unknown", "many_unknown", "internal_stop", "short", "no_initial_methionine"),
        *("duplicate_id", "no_profile", "in_training", "below_threshold", "uncertain"),
    )
    page = visit(make_report(tmp_path, write_inputs(tmp_path, [case("a", "MK", "", flags=(*flags, "zz_new"))])[0]))
    *known, unknown = cells(page, "flags")
    assert unknown == ["zz_new", "1", ""]
    assert len(known) == len(flags)
    assert all(label not in flags and meaning for label, _, meaning in known)


def test_a_filtered_and_sorted_table_from_a_pipe(visit, tmp_path):
    table, *others = write_inputs(tmp_path, CASES)
    header, histone, citrate, *_ = table.read_text(encoding="utf-8").splitlines(keepends=True)
    first, second = (run("report", "-", *others, input=header + citrate + histone).stdout for _ in range(2))
    assert first == second
    (tmp_path / "piped.html").write_text(first)
    view = open_protein(visit(tmp_path / "piped.html"), "histone")
    expect(view.locator(".sequence")).to_have_text(CASES[0][1].sequence)
