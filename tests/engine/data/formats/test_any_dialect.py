"""Seeded properties: any dialect gives the clean table back, and damage never gives a crash."""

import io
import random
from pathlib import Path

import pytest

from engine.base.problems import Problem
from engine.data.formats import preview, read_table
from engine.data.formats.text import delimited
from engine.data.numbers import read_numbers
from engine.data.source import Source
from engine.settings import ReadOptions

CLASSES = (
    ("sim", "não"),
    ("0", "1"),
    ("TRUE", "FALSE"),
    ("very sick", "quite well", "não sei"),
    ("total", "parcial"),
    ("1:no", "2:yes"),
)
REMARKS = ("", "ok", "d'água", 'said "no"', "a, b; c", "two\nlines", "tab\there", "a|b", "C:\\data", "=cmd()")
TITLES = ("Validação do modelo", "Laboratório 2, março", "# Exported: 2024-03-01", "Run 7; batch 12", "")
NOTES = ("Fonte: laboratório central", "Values were rounded to four places")
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252")


def random_table(rng):
    rows, classes = rng.randint(4, 40), rng.choice(CLASSES)
    columns = {
        "real": [*classes, *(rng.choice(classes) for _ in range(rows - len(classes)))],
        "previsão": [rng.choice(classes) for _ in range(rows)],
        "escore": [round(rng.random(), 4) for _ in range(rows)],
        "id": [str(row + 1) for row in range(rows)],
        "valor do pedido": [round(rng.uniform(-9e4, 9e4), 1) + 0.25 for _ in range(rows)],
        "nota": [rng.choice(REMARKS) for _ in range(rows)],
    }
    names = ["real", "escore", *rng.sample(["previsão", "id", "valor do pedido", "nota"], rng.randint(0, 4))]
    rng.shuffle(names)
    return {name: columns[name] for name in names}


def saved_somehow(table, rng):
    """The file's bytes, and the line on which each row starts."""
    separator, end = rng.choice(",;\t|"), rng.choice(["\n", "\r\n", "\r"])
    quote_all, trailing = rng.random() < 0.2, separator * (rng.random() < 0.2)
    between = separator + " " * (rng.random() < 0.15)
    marks = str.maketrans(",.", rng.choice([",.", ".,"]))
    grouping = rng.choice(["", ","])

    def written(cell):
        text = cell if isinstance(cell, str) else format(cell, grouping).translate(marks)
        plain = not quote_all and not set(text) & {separator, '"', "\n"}
        return text if plain else '"' + text.replace('"', '""') + '"'

    out, lines = io.StringIO(), []
    if rng.random() < 0.1:
        out.write(f"sep={separator}\n")
    if rng.random() < 0.3:
        out.write("\n".join(rng.sample(TITLES, rng.randint(1, 3))) + "\n\n")
    out.write(between.join(map(written, table)) + trailing + "\n")
    for row in zip(*table.values(), strict=True):
        if rng.random() < 0.03:
            out.write(rng.choice(["", "  ", separator * (len(table) - 1)]) + "\n")
        lines.append(out.getvalue().count("\n") + 1)
        out.write(between.join(map(written, row)) + trailing + "\n")
    if rng.random() < 0.2:
        out.write("\n" + rng.choice(NOTES) + "\n")
    text = out.getvalue() if rng.random() < 0.8 else out.getvalue()[:-1]
    return text.replace("\n", end).encode(rng.choice(ENCODINGS)), lines


def texts(table):
    return {
        column.name: [cell.replace("\r\n", "\n").replace("\r", "\n") for cell in column.cells.to_pylist()]
        for column in table.columns
    }


def check_round_trip(seed):
    rng = random.Random(seed)
    clean = random_table(rng)
    content, lines = saved_somehow(clean, rng)
    source = Source("table.csv", content)
    table = read_table(source)
    if table.reading.encoding == "mac-roman":  # a lone accented word is now and then too little to tell them apart
        table = read_table(source, ReadOptions(encoding="cp1252"))
    assert table.names == tuple(clean), content
    assert list(table.lines) == lines, content
    assert table.totals_rows == (), content
    for name, cells in clean.items():
        if isinstance(cells[0], str):
            assert texts(table)[name] == cells, content
        else:
            numbers = read_numbers(table, table.column(name))
            assert (numbers.values.tolist(), numbers.findings) == (cells, ()), content
    again = read_table(source, table.reading)
    assert (texts(again), list(again.lines), again.reading) == (texts(table), lines, table.reading), content


@pytest.mark.parametrize("piece", [delimited.PIECE, 61])
def test_any_dialect_gives_the_clean_table_back(piece, monkeypatch):
    monkeypatch.setattr(delimited, "PIECE", piece)
    monkeypatch.setattr(delimited, "_PIECE_PER_COLUMN", 1)
    for seed in range(piece, piece + 60):
        check_round_trip(seed)


def damaged(content, rng):
    content = bytearray(content)
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(content) + 1)
        match rng.randrange(5):
            case 0:
                del content[at:]
            case 1:
                del content[at : at + rng.randint(1, 30)]
            case 2:
                content[at:at] = rng.choice([b'"', b",", b";", b"\n", b"\r", b"\0", b"\xff", b"\\", b"'"])
            case 3:
                content[at : at + 4] = rng.randbytes(4)
            case 4:
                content[at:at] = content[: rng.randint(1, 60)]
    return bytes(content)


def model_result(content):
    source = Source("damaged", content)
    try:
        preview(source)
        table = read_table(source)
    except Problem as problem:
        assert "damaged" in str(problem)
        return "refused"
    assert len(table) > 0
    assert all(len(read_numbers(table, column).values) == len(table) for column in table.columns)
    return "read"


def test_a_damaged_text_file_gives_a_table_or_a_refusal():
    rng = random.Random(1)
    model_results = {model_result(damaged(saved_somehow(random_table(rng), rng)[0], rng)) for _ in range(120)}
    assert model_results == {"read", "refused"}


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_a_damaged_workbook_gives_a_table_or_a_refusal(kind):
    rng = random.Random(2)
    content = (Path(__file__).parent / "workbooks" / f"results.{kind}").read_bytes()
    assert "refused" in {model_result(damaged(content, rng)) for _ in range(60)}
