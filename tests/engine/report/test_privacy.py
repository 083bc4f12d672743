"""Names and barcodes are planted in many situations, and every exported file is searched for them."""

import csv
import io
import re
import zipfile

import numpy as np
import pypdf
import pytest
from PIL import Image

import engine
import main

PLANTED = re.compile(r"quux|7,?788,?\d{3}", re.IGNORECASE)
ROWS = 240


def person(number):
    return f"Quux{'bcdfghjklmnpqrstvwxz'[number]}a Testname"


def table(**changes):
    """Twenty people with twelve rows each. The first of them always gets a wrong answer."""
    generator = np.random.default_rng(0)
    who = np.arange(ROWS) % 20
    sick = (who < 8) ^ (generator.random(ROWS) < 0.05)
    said = sick ^ ((who == 0) | (generator.random(ROWS) < 0.05))
    columns = {
        "name": [person(number) for number in who],
        "barcode": [f"LB7788{row:03}" for row in range(ROWS)],
        "ward": generator.choice(["East", "West"], ROWS).tolist(),
        "truth": np.where(sick, "sick", "well").tolist(),
        "predicted": np.where(said, "sick", "well").tolist(),
    }
    return {name: cells for name, cells in (columns | changes).items() if cells is not None}


def write(path, columns):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])


def words_in(path):
    if path.suffix == ".pdf":
        reader = pypdf.PdfReader(path)
        return " ".join([str(reader.metadata), *(page.extract_text() for page in reader.pages)])
    if path.suffix == ".xlsx":
        with zipfile.ZipFile(path) as book:
            markup = " ".join(book.read(member).decode() for member in book.namelist())
        return re.sub(r"<v>-?\d*\.\d+(E-\d+)?</v>", "", markup)
    if path.suffix == ".png":
        with Image.open(io.BytesIO(path.read_bytes())) as image:
            return str(image.info)
    return path.read_text(encoding="utf-8")


def planted_in(words):
    """Checksums and the digits of a fraction may hold any run of digits."""
    return PLANTED.findall(re.sub(r"[0-9a-f]{32,}|\.\d+", "", words))


@pytest.fixture
def export(tmp_path, monkeypatch, capsys, drawn_words, one_layout):
    """Run a command, and give the words of each file that it wrote, and those drawn in any picture."""
    monkeypatch.chdir(tmp_path)

    def run(columns, *arguments, formats="csv,xlsx,pdf", folder="report"):
        write(tmp_path / "cases.csv", columns)
        status = main.main([*arguments, "--out", folder, "--formats", formats])
        assert status == 0, capsys.readouterr().err
        files = {path.name: words_in(path) for path in (tmp_path / folder).iterdir()}
        return files | {"drawn": " ".join(drawn_words)}

    return run


def leaks(files):
    return {name: found[:3] for name, words in files.items() if (found := planted_in(words))}


EVALUATE = ("evaluate", "cases.csv", "--truth", "truth", "--predicted", "predicted", "--positive", "sick")
LEARN = ("learn", "cases.csv", "--target", "truth", "--ignore", "predicted", "--validation", "training", "--as-is")
NAMES = table()["name"]
MISSPELT = [NAMES[0].upper(), NAMES[1].replace(" ", "  ") + ".", *NAMES[2:]]
SCORES = [f"see {person(3)}", "LB7788001", *(f"{0.1 + row / 400:.3f}" for row in range(2, ROWS))]
NUMBERS = [7788000 + 7 * (row % 20) for row in range(ROWS)]
SITUATIONS = {
    "a weak spot": (table(), (*EVALUATE, "--weak-spots")),
    "a weak spot under any title": (table(name=None, who=NAMES), (*EVALUATE, "--weak-spots")),
    "ids that repeat": (table(name=None, patient=NAMES), EVALUATE),
    "ids that repeat, as they stand": (table(name=None, patient_id=NUMBERS), (*EVALUATE, "--as-is")),
    "groups": (table(), (*EVALUATE, "--group", "name", "--also-group", "barcode")),
    "two groups": (table(name=[person(row % 2) for row in range(ROWS)]), (*EVALUATE, "--group", "name")),
    "groups of subjects": (
        table(name=None, x=[f"quux{row % 20}" for row in range(ROWS)]),
        (*EVALUATE, "--subject", "x", "--group", "x"),
    ),
    "conditions": (
        table(),
        (*EVALUATE, "--where", f"name!={person(1)}", "--where", "barcode!=LB7788005", "--where", "name!=Quuxo"),
    ),
    "remarks among the scores": (table(score=SCORES), (*EVALUATE, "--score", "score")),
    "a tree": (table(name=MISSPELT), LEARN),
    "a pruned tree": (table(), (*LEARN, "--method", "pruned")),
    "a regression": (table(truth=["sick"] * 100 + ["well"] * 140), (*LEARN, "--method", "logistic")),
    "a tree on ids in digits": (table(name=None, patient_id=NUMBERS, age=[row % 7 for row in range(ROWS)]), LEARN),
}


@pytest.mark.usefixtures("words_only")
@pytest.mark.parametrize("situation", SITUATIONS)
def test_no_exported_file_names_a_person_or_an_id(export, situation):
    columns, arguments = SITUATIONS[situation]
    files = export(columns, *arguments)
    assert {"findings.csv", "report.pdf", "report.xlsx"} <= set(files)
    assert "sick" in files["drawn"]
    assert leaks(files) == {}


def test_ids_with_no_partner_are_counted_and_not_listed_in_any_format(export, tmp_path):
    whole = table()
    write(tmp_path / "truth.csv", {"barcode": [*whole["barcode"][3:], "LB7788999"], "truth": whole["truth"][2:]})
    arguments = (*EVALUATE, "--join", "truth.csv", "--id", "barcode")
    files = export(table(truth=None), *arguments, formats="png,csv,svg,pdf,xlsx")
    assert leaks(files) == {}
    assert "237 of 240" in files["findings.csv"]
    with_rows = export(table(truth=None), *arguments, "--rows", formats="csv", folder="with rows")
    assert "LB7788999" in with_rows["unmatched_ids.csv"]


@pytest.mark.usefixtures("words_only")
def test_the_rows_when_asked_for_are_in_the_spreadsheets_alone(export):
    files = export(table(), *EVALUATE, "--group", "name", "--rows", "--save", "saved.gabarito")
    assert files["rows.csv"].count("LB7788") == ROWS
    assert all(person(0) in files[name] for name in ("rows.csv", "groups.csv", "report.xlsx"))
    assert not {"report.pdf", "drawn"} & set(leaks(files))
    again = export(table(), "evaluate", "saved.gabarito", formats="csv", folder="again")
    assert "rows.csv" not in again
    assert leaks(again) == {}


def test_groups_that_are_no_people_keep_their_names(export):
    files = export(table(), *EVALUATE, "--group", "ward", "--where", "ward!=North", formats="csv")
    assert "East" in files["groups.csv"]
    assert "North" in files["about.csv"]


def test_a_script_gets_its_own_rows_unless_it_declines_them(tmp_path):
    write(tmp_path / "cases.csv", table())
    options = {"truth": "truth", "predicted": "predicted", "group": "name"}
    assert len(engine.tables(tmp_path / "cases.csv", **options)["rows"]) == ROWS
    tables = engine.tables(tmp_path / "cases.csv", rows=False, **options)
    assert len(tables["groups"]) == 20
    assert leaks({name: frame.to_csv() for name, frame in tables.items()}) == {}
    assert engine.evaluate(tmp_path / "cases.csv", **options)["groups"]["each"][0]["name"] == person(0)


def test_the_sentences_of_the_json_name_nobody(tmp_path):
    write(tmp_path / "cases.csv", table(score=SCORES))
    result = engine.evaluate(tmp_path / "cases.csv", truth="truth", score="score", where=f"name!={person(5)}")
    assert len(result["rows"]["reasons"]) == 3
    assert planted_in(str(result)) == []


@pytest.mark.parametrize("options", ["--rows", "--rows --out report --short", "--rows --out report --formats pdf"])
def test_rows_that_would_not_be_written_are_refused(tmp_path, monkeypatch, capsys, options):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "cases.csv", table())
    assert main.main([*EVALUATE, *options.split()]) == 2
    assert "--rows needs" in capsys.readouterr().err
