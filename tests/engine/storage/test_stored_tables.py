"""What a saved analysis holds of its files, and that they are read again as they were."""

import hashlib
import io
import json
import zipfile

import openpyxl

import engine
from engine.api.options import Options
from engine.api.run import run
from engine.storage.saved_analysis import load_analysis, save_analysis

SECRET = "Zephyrine"


def workbook(path, header, rows):
    """The table on its second sheet, between a visible and a hidden one that name a person."""
    book = openpyxl.Workbook()
    book.active.append(["Prepared for", SECRET])
    table = book.create_sheet("Results")
    for row in (header, *rows):
        table.append(row)
    hidden = book.create_sheet(f"{SECRET}'s patients")
    hidden.append([1, SECRET])
    hidden.sheet_state = "hidden"
    book.properties.creator = SECRET
    book.save(path)
    return path


def unpacked(content):
    if not content.startswith(b"PK\x03\x04"):
        return content
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return b"".join(unpacked(archive.read(name)) for name in archive.namelist())


def save(file, to, *, learning, **options):
    save_analysis(run(file, Options(**options), learning=learning, keep_bytes=True), to)


def figures(result):
    return {key: value for key, value in result.items() if key != "findings"}


def test_no_other_sheet_of_the_first_the_added_or_the_test_file_is_saved(tmp_path):
    def cases(ids):
        return [(at, ["red", "blue", "green"][at % 3], "sick" if at % 3 == 0 or at % 7 == 0 else "well") for at in ids]

    header = ("id", "colour", "outcome")
    first = workbook(tmp_path / "first.xlsx", header, cases(range(40)))
    added = workbook(tmp_path / "added.xlsx", header, cases(range(40, 70)))
    test = workbook(tmp_path / "test.xlsx", header, cases(range(70, 95)))
    saved = tmp_path / "a.gabarito"
    result = engine.learn(first, target="outcome", append=added, test=test)
    save(first, saved, learning=True, target="outcome", append=[added], test=test)
    assert SECRET.encode() in unpacked(first.read_bytes())
    assert SECRET.encode() not in unpacked(saved.read_bytes())
    assert figures(engine.learn(saved)) == figures(result)
    save(saved, tmp_path / "b.gabarito", learning=True)
    inputs, _ = load_analysis(tmp_path / "b.gabarito")
    originals = [hashlib.sha256(path.read_bytes()).hexdigest() for path in (first, test, added)]
    assert [source.checksum for source in inputs.sources] == originals


def test_the_sheet_that_was_chosen_is_the_one_saved(tmp_path):
    book = openpyxl.load_workbook(workbook(tmp_path / "a.xlsx", ("truth", "predicted"), [(SECRET, SECRET)] * 30))
    chosen = book.create_sheet("March")
    for row in [("truth", "predicted"), ("a", "a"), ("a", "b"), ("b", "b"), ("b", "b")]:
        chosen.append(row)
    book.save(tmp_path / "a.xlsx")
    result = engine.evaluate(tmp_path / "a.xlsx", sheet="March")
    save(tmp_path / "a.xlsx", tmp_path / "a.gabarito", learning=False, sheet="March")
    assert SECRET.encode() not in unpacked((tmp_path / "a.gabarito").read_bytes())
    assert figures(engine.evaluate(tmp_path / "a.gabarito")) == figures(result)


def test_an_earlier_release_s_test_file_keeps_the_code_page_that_it_guessed(tmp_path):
    text = "цвет;исход\n" + "красный;больной\nзелёный;здоровый\n" * 10
    (tmp_path / "train.csv").write_bytes(text.encode())
    result = engine.learn(tmp_path / "train.csv", target="исход", test=tmp_path / "train.csv")
    files = {"table": text.encode(), "test-table": text.encode("cp1251")}
    table, test_table = (
        {"name": "a.csv", "size": len(content), "sha256": hashlib.sha256(content).hexdigest()}
        for content in files.values()
    )
    settings = {"reading": {"encoding": "utf-8"}, "tree": {"target": "исход", "method": "test"}}
    manifest = {"version": 2, "written_by": "1.0.0", "table": table, "test_table": test_table, "settings": settings}
    with zipfile.ZipFile(tmp_path / "old.gabarito", "w") as archive:
        for name, content in ({"gabarito.json": json.dumps(manifest)} | files).items():
            archive.writestr(name, content)
    assert engine.learn(tmp_path / "old.gabarito")["validation"] == result["validation"]
    save(tmp_path / "old.gabarito", tmp_path / "new.gabarito", learning=True)
    assert engine.learn(tmp_path / "new.gabarito")["validation"] == result["validation"]
