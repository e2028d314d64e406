"""Files as people, Windows, spreadsheets and R save them. Each form turns clean text into text or bytes."""

import bz2
import csv
import gzip
import io
import lzma
import re
import textwrap
import zipfile
from pathlib import Path

import openpyxl


def save(name, content):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return content.getvalue()


def workbook(*sheets):
    """Each sheet is tab-separated text. As in Excel, what looks like a plain number becomes one."""
    book, content = openpyxl.Workbook(write_only=True), io.BytesIO()
    for text in sheets:
        sheet = book.create_sheet()
        for line in text.splitlines():
            sheet.append([float(c) if re.fullmatch(r"-?\d+(\.\d+)?", c) else c or None for c in line.split("\t")])
    book.save(content)
    return content.getvalue()


def word_file(text):
    return zipped({"word/document.xml": text})


def damaged_gzip(text):
    packed = gzip.compress(text.encode())
    return packed[:10] + b"\xff" + packed[11:]


TEXT_FORMS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n"),
    "no final newline": lambda text: text.removesuffix("\n"),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "utf-16": lambda text: text.encode("utf-16"),
    "zip": lambda text: zipped({"folder/file": text, "__MACOSX/folder/._file": "\0"}),
    "gzip": lambda text: gzip.compress(text.encode()),
    "bzip2": lambda text: bz2.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
}
# With the cause that the message must name.
TEXT_FAULTS = {
    "empty": (lambda text: "", "empty"),
    "word": (word_file, "Word"),
    "tar": (lambda text: "name".ljust(257, "\0") + "ustar\0" + text, "tar archive"),
    "rtf": (lambda text: "{\\rtf1 " + text, "RTF"),
    "truncated gzip": (lambda text: gzip.compress(text.encode())[:-12], "truncated"),
    "damaged gzip": (damaged_gzip, "damaged"),
    "damaged zstd": (lambda text: b"\x28\xb5\x2f\xfd" + b"\xff" * 20, "damaged"),
    "cut short": (lambda text: text + "\n\nError encountered when streaming data. Please try again later.\n", "short"),
}


def _sequences(change):
    def form(text):
        records = (record.partition("\n") for record in text.split(">")[1:])
        return "".join(f">{header}\n{change(''.join(rest.split()))}\n" for header, _, rest in records)

    return form


def _numbered(sequence):
    starts = range(0, len(sequence), 20)
    return "\n".join(f"{i + 1:>9} {sequence[i : i + 10]}\u00a0{sequence[i + 10 : i + 20]}" for i in starts)


FASTA_FORMS = TEXT_FORMS | {
    "wrapped": _sequences(lambda sequence: textwrap.fill(sequence, 7)),
    "lower case": _sequences(str.lower),
    "mixed case": _sequences(str.capitalize),
    "position numbers": _sequences(_numbered),
    "final star": _sequences(lambda sequence: sequence + "*"),
    "final full stop": _sequences(lambda sequence: sequence + "."),
    "gaps": _sequences(lambda sequence: "--" + sequence.replace("L", "L--")),
    "space before the id": lambda text: text.replace(">", "> "),
    "comments": lambda text: "; from the lab\n" + text.replace("\n>", "\n# next\n>"),
    "concatenated": lambda text: text.replace(">", "\ufeff>"),
    "joined without line breaks": lambda text: text.replace("\n>", ">"),
    "markdown fence": lambda text: f"```fasta\n{text}```\n",
}
FASTA_FAULTS = TEXT_FAULTS | {
    "no header": (lambda text: text.partition("\n")[2], "header"),
    "fastq": (lambda text: "@read\nACGT\n+\nIIII\n", "FASTQ"),
    "nucleotides": (_sequences(lambda sequence: "ACGT" * 20), "nucleotide"),
    "no id": (lambda text: text + ">\nMKV\n", "no id"),
    "no residues": (lambda text: re.sub(r"\n(?!>)", " ", text), "line after its header"),
    "text among residues": (lambda text: text + "That was all of them\n", "text among the residues"),
    "too long": (lambda text: text + ">huge\n" + "MK" * 50_001, "limit"),
    "endless stops": (lambda text: ">stops\n" + ("*" * 1000 + "\n") * 10_000 + text, "limit"),
}


def _cells(change=lambda table: table, **dialect):
    def form(text):
        saved = io.StringIO()
        csv.writer(saved, **dialect).writerows(change([line.split("\t") for line in text.splitlines()]))
        return saved.getvalue()

    return form


def _repeat_header(text):
    header, first, rest = text.split("\n", 2)
    return f"{header}\n{first}\n\ufeff{header}\n{rest}"


TABLE_FORMS = TEXT_FORMS | {
    "commas": _cells(),
    "semicolons": _cells(delimiter=";"),
    "excel's csv": lambda text: ("Größe in µm\n" + _cells(delimiter=";")(text)).encode("cp1252"),
    "workbook": workbook,
    "totals": lambda text: text + "Total\t40\n",
    "markdown fence": lambda text: f"```tsv\n{text}```",
    "all quoted": _cells(quoting=csv.QUOTE_ALL),
    "padded cells": lambda text: text.replace("\t", " \t\u00a0"),
    "title": lambda text: "Table S1, second try\n\n" + text,
    "excel's sep line": lambda text: "sep=;\n" + _cells(delimiter=";")(text),
    "empty rows": lambda text: text.replace("\n", "\n\t\t\n"),
    "trailing separators": lambda text: text.replace("\n", "\t\t\n"),
    "trimmed tabs": lambda text: re.sub(r"\t+\n", "\n", text),
    "capital headings": _cells(lambda table: [map(str.upper, table[0]), *table[1:]]),
    "Entry": lambda text: re.sub("^id\t", "Entry\t", text),
    "column order": _cells(lambda table: map(reversed, table)),
    "concatenated": _repeat_header,
    "r's write.csv": _cells(lambda table: [[n or "", *(cell or "NA" for cell in row)] for n, row in enumerate(table)]),
}
NUMBER_FORMS = TABLE_FORMS | {
    "decimal commas": lambda text: re.sub(r"(\t-?\d+)\.(\d{4})\b", r"\1,\2", text),
    "whole numbers with a point": lambda text: re.sub(r"(\t\d+)(?=[\t\n])", r"\1.0", text),
}
TABLE_FAULTS = TEXT_FAULTS | {
    "no header": (lambda text: text.partition("\n")[2], "no header row"),
    "spaces": (lambda text: text.replace("\t", " "), "between tabs"),
    "open quote": (lambda text: text + '"a\tb\n', "quoted"),
    "ditto marks": (lambda text: text + '"\na\tb\n"\n', "quoted"),
    "too many cells": (lambda text: text + "a" + "\t1" * 30, "31 cells"),
    "nameless row": (lambda text: text + "\t1\n", "the row has no"),
}
