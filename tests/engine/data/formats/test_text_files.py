import csv
import gc
import io
import locale
import random
import sys
import threading

import pytest

from engine.base.problems import Problem
from engine.base.progress import Cancelled
from engine.data import limits
from engine.data.formats import preview, read_table
from engine.data.formats.text import delimited
from engine.data.source import Source
from engine.settings import ReadOptions

ROWS = "sim,0.5\nnão,0.25\nsim,0.75\n"
CLEAN = {"y": ["sim", "não", "sim"], "s": ["0.5", "0.25", "0.75"]}
TABS = ROWS.replace(",", "\t")


def source(text):
    return Source("f.csv", text.encode() if isinstance(text, str) else text)


def read(text, **options):
    return read_table(source(text), ReadOptions(**options))


def cells(table):
    return {column.name: column.cells.to_pylist() for column in table.columns}


def codes(table):
    return [finding.code for finding in table.findings]


@pytest.mark.parametrize(
    ("text", "first_line", "findings"),
    [
        ("y,s\n" + ROWS, 2, []),
        ("sep=,\ny,s\n" + ROWS, 3, []),
        ("Results of March\n\ny,s\n" + ROWS, 4, []),
        ("Results,\n,\ny,s\n" + ROWS, 4, []),
        ("Results, March\ny,s\n" + ROWS, 3, []),
        ("Operator,Ana\nRun,5\n\ny,s\n" + ROWS, 5, []),
        ("Operator:,Ana\ny,s\n" + ROWS, 3, []),
        ("y,s\n,(mg/dL)\n" + ROWS, 3, ["units_row"]),
        ("y,s\n" + ROWS + "\nFonte: laboratório, 2024, março\nRounded up\n", 2, ["notes_below"]),
        ("```csv\ny,s\n" + ROWS + "```\n", 3, ["notes_below"]),
        ("y,s,,\n" + ROWS, 2, []),
        ("y,s\n" + ROWS.replace("\n", ",\n"), 2, []),
        ("y,s\n" + ROWS + "\x1a", 2, []),
        ("y   s\n" + ROWS.replace(",", "  ").replace("\n", " \n"), 2, []),
        ("y\ts\nnão sim\tcontinuous\nclass\tmeta\n" + TABS, 4, []),
        ("y\ts\nd\tc\n\t\n" + TABS, 4, []),
        ("cD#y\tC#s\n" + TABS, 2, []),
    ],
)
def test_what_surrounds_the_table_is_left_out(text, first_line, findings):
    table = read(text)
    assert (cells(table), table.lines, codes(table)) == (CLEAN, range(first_line, first_line + 3), findings)
    assert cells(read_table(source(text), table.reading)) == CLEAN


@pytest.mark.parametrize(
    ("encoding", "label"),
    [
        ("cp1252", "saudável"),
        ("cp1252", "água"),
        ("mac-roman", "não saudável"),
        ("utf-16", "não"),
    ],
)
def test_encodings(encoding, label):
    table = read(("id;real;previsto;escore\n" + f"1;{label};{label};0,25\n" * 300).encode(encoding))
    assert (table.reading.encoding, table.column("real").text(0)) == (encoding, label)


@pytest.mark.parametrize(
    ("own", "encoding", "label"),
    [
        ("cp1251", "cp1251", "здоровый"),
        ("cp932", "cp932", "実際の診断は陽性です"),
        ("cp936", "gb18030", "诊断结果是阳性"),
    ],
)
def test_a_code_page_is_guessed_only_on_a_computer_that_uses_it(monkeypatch, own, encoding, label):
    content = ("id;real;previsto;escore\n" + f"1;{label};{label};0,25\n" * 300).encode(encoding)
    monkeypatch.setattr(locale, "getencoding", lambda: "UTF-8")
    assert preview(source(content)).reading.encoding != encoding
    assert read(content, encoding=encoding).column("real").text(0) == label
    monkeypatch.setattr(locale, "getencoding", lambda: own)
    assert read(content).column("real").text(0) == label


def test_accents_in_the_header_alone():
    dice = random.Random(0)
    words = ["diagnóstico", "previsão", "pontuação", "Código", "referência", "média", "prédiction", "Größe", "año"]
    misread = []
    for _ in range(30):
        names = (*dice.sample(words, dice.randint(1, 3)), "real", "escore")[:3]
        rows = "".join(f"{at % 2};{at % 3};0,{dice.randrange(999)}\r\n" for at in range(dice.randint(8, 120)))
        table = read(f"{';'.join(names)}\r\n{rows}".encode("cp1252"))
        if table.names != names:
            misread.append(table.reading.encoding)
    # A lone "média" or "año" is too little to tell the two Western encodings apart.
    assert set(misread) <= {"mac-roman"}
    assert len(misread) <= 3


@pytest.mark.parametrize("separator", ",;\t")
def test_line_breaks_in_quoted_cells_wherever_the_sample_ends(separator):
    dice = random.Random(0)
    notes = ["seen again in a week\nno change\n\n# by phone", 'dose 5, then 10\nsaid "no"; it\'s fine', "ok"]
    for size in (30, 60, 90, 700, 701, 702):
        rows = [(dice.choice(notes), dice.choice(["sick", "well"]), f"{dice.random():.3f}") for _ in range(size)]
        out = io.StringIO()
        csv.writer(out, delimiter=separator).writerows([("notes", "truth", "score"), *rows])
        assert list(zip(*cells(read(out.getvalue())).values(), strict=True)) == rows


def test_a_long_preamble_of_sentences_does_not_make_the_space_the_separator():
    preamble = "".join(f"Setting number {at} of the run is {at % 7} units\n" for at in range(150))
    assert cells(read(f"{preamble}\ny\ts\n{TABS * 60}")) == {name: column * 60 for name, column in CLEAN.items()}


def test_labels_such_as_class_0_are_not_taken_for_orange_s_types():
    assert len(read("actual,predicted\n" + "".join(f"class {n},class {n}\n" for n in range(300)))) == 300


def test_an_accent_late_in_the_file():
    table = read(("real;previsto\n" + "sim;sim\n" * 150_000 + "não;sim\n").encode("cp1252"))
    assert table.column("real").spellings.values == ["sim", "não"]


@pytest.mark.parametrize("name", ["BMI", "ID3", "MZ", "PAR1"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_first_name_that_is_also_a_file_signature(name, encoding):
    assert cells(read(f"{name},y\n20,não\n22,sim\n".encode(encoding))) == {name: ["20", "22"], "y": ["não", "sim"]}


def test_lines_count_blank_lines_and_breaks_inside_cells():
    table = read('Title\ny,note\na,"two\nlines"\n\nb,x\n,\na\n')
    assert list(table.lines) == [3, 6, 8]
    assert cells(table) == {"y": ["a", "b", "a"], "note": ["two\nlines", "x", ""]}


@pytest.mark.parametrize("text", [ROWS, "a,a\nb,a\na,b\n", "1,1\n0,1\n1,0\n", "Title\n\n1;0,5\n0;0,2\n1;0,3\n"])
def test_no_header(text):
    table = read(text)
    assert (table.names, len(table), codes(table)) == (("column 1", "column 2"), 3, ["no_header"])
    assert cells(read_table(source(text), table.reading)) == cells(table)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("truth,7,6\n6,1,0\n7,0,3\n", ("truth", "7", "6")),
        (",0,1\n0,0,1\n1,5,0\n", ("column 1", "0", "1")),
        (",0.0,1.0\n0,0,1\n1,5,0\n", ("column 1", "0.0", "1.0")),
        (",predicted,\ntrue,a,b\na,0,1\nb,5,0\n", ("true", "a", "b")),
        ("real;total;parcial\nparcial;1,5;0\ntotal;0;1\n", ("real", "total", "parcial")),
        ("id,spam\nAnn,spam\nBob,ham\n", ("id", "spam")),
        ("0,1,2\na,a,0.5\nb,a,0.2\n", ("0", "1", "2")),
        (",s\n0,0.5\n1,0.2\n", ("column 1", "s")),
        ("id,,,s\n1,a,a,0.5\n2,b,a,0.3\n", ("id", "column 2", "column 3", "s")),
        ("y,Y,y (2),\na,b,c,d\ne,f,g,h\n", ("y", "Y (3)", "y (2)", "column 4")),
    ],
)
def test_unusual_headers_are_still_headers(text, names):
    table = read(text)
    assert (table.names, len(table), table.findings, table.totals_rows) == (names, 2, (), ())


def test_a_first_row_of_words_among_numbered_classes_is_a_row():
    assert len(read("y,p\nx,x\n1,1\n2,1\n1,2\n")) == 4


def test_row_names_from_r_do_not_shift_the_columns():
    table = read('"y" "note"\n"1" "a b" "say \\"hi\\""\n"2" "c" "x"\n')
    assert cells(table) == {"column 1": ["1", "2"], "y": ["a b", "c"], "note": ['say "hi"', "x"]}
    assert table.findings == ()
    unquoted = read("y\ts\n1\ta\t0.5\n2\tb\t0.2\n")
    assert (cells(unquoted)["y"], codes(unquoted)) == (["a", "b"], ["header_one_short"])


def test_files_joined_end_to_end():
    table = read(("\ufeffy,s\n" + ROWS) * 2)
    assert cells(table) == {name: column * 2 for name, column in CLEAN.items()}
    assert list(table.lines) == [2, 3, 4, 6, 7, 8]
    assert len(read("A,B\nA,B\nB,A\nA,A\nB,B\n", header_line=1)) == 4


@pytest.mark.parametrize(
    ("text", "totals"),
    [
        ("y,s\n" + ROWS + "Total,1.5\n", (3,)),
        ("y,s\n" + ROWS + "Soma,1.5\n\nMédia,0.5\n", (3, 4)),
        ("id,y,s\n1,a,0.5\n2,a,0.5\nTotal geral,,9\n", (2,)),
        ("y,p\na,a\nb,a\nTOTAL:,\n", (2,)),
        ("y,s\n" + ROWS * 10 + "Total,0.9\n", (30,)),
        ("y,s\n" + ROWS + "total,0.9\n", ()),
        ("y,s\ntotal,0.5\nparcial,0.2\ntotal,0.7\n", ()),
        ("y,p\nparcial,parcial\nnenhuma,parcial\ntotal,parcial\n", ()),
    ],
)
def test_a_totals_row_is_not_a_class_called_total(text, totals):
    assert read(text).totals_rows == totals


def test_the_options_overrule_the_reader():
    text = "a;b,c\nx;y,z\né;1,2\n".encode("mac-roman")
    assert cells(read(text, encoding="mac-roman", separator=";", header_line=2)) == {
        "x": ["é"],
        "y,z": ["1,2"],
    }
    assert len(read("y,s\n" + ROWS, header_line=0)) == 4


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (b"", "is empty"),
        ("\n ,\n", "is empty"),
        ("y,s\n", "no rows"),
        (b"%PDF-1.7\n", "PDF"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "picture"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF", "picture"),
        (b"\x1f\x8b\x08\0", "archive"),
        ("<html><table><tr><td>y</td></tr></table>", "web page"),
        ('[{"y": 1, "p": 0}]', "JSON"),
        (bytes(range(256)), "is not valid utf-8 text"),
        ("y,s\n" + ROWS + "\nsim,0.5,x\n" + ROWS * 50, "line 6 has 3 cells"),
        ("y,s\n" + ROWS + "sim,0.5,x\n", "line 5 has 3 cells"),
        ("id,y,s\n1,a,0,91\n2,b,0,5\n", "line 2 has 4 cells"),
        ("y,s,\n" + ROWS.replace("\n", ",\n") + "sim,0,5,\n", "line 5 has 4 cells"),
        ("y,s\n" + ROWS + '"sim,0.5\n' + ROWS, "quote opened on line 5"),
        ("y,s\n" + ROWS + 'sim,"0.5', "quote opened on line 5"),
        ('y,p\na,"b\nb,b\na,"b\n', "quote opened on line 2"),
        ('"y","p"\n"a,"b"\n"b","b"\n', "quote opened on line 2"),
        ("y,s\n" + ROWS + "s,y\n0.5,sim\n", "line 5 repeats the header"),
        ("y p s\na a 1\nb 2\na b 3\n", "line 3 has too few cells"),
    ],
)
def test_bad_input_is_refused_with_its_cause(text, words):
    with pytest.raises(Problem, match=words):
        read(text)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"encoding": "utf-8"}, "line 3 is not valid utf-8"),
        ({"encoding": "utf-16"}, "not valid utf-16"),
        ({"encoding": "base64"}, "not a known encoding"),
        ({"separator": ";;"}, "cannot separate"),
        ({"header_line": 99}, "empty from line 99"),
    ],
)
def test_a_wrong_option_leads_to_the_preview_which_still_works(options, words):
    content = ("y,s\n" + ROWS + "\n").encode("cp1252")  # an odd number of bytes
    with pytest.raises(Problem, match=words) as raised:
        read(content, **options)
    assert raised.value.place == "reading"
    assert preview(source(content), ReadOptions(**options)).rows


def test_the_preview_shows_raw_lines_of_a_file_that_is_refused():
    seen = preview(source("Title\n\ny;s\na;1\nb;2;3\na;4\n"))
    assert seen.reading == ReadOptions(encoding="utf-8", separator=";", header_line=3)
    assert seen.rows[:5] == ((1, ("Title",)), (2, ()), (3, ("y", "s")), (4, ("a", "1")), (5, ("b", "2", "3")))
    assert len(preview(source('y,"s\n' + ROWS * 50)).rows) == 30


def test_the_limits(monkeypatch):
    with pytest.raises(Problem, match="20,001 columns"):
        read(",".join(f"c{at}" for at in range(20_001)) + "\n" + ",".join("1" * 20_001))
    for above in (1, 9000):
        with pytest.raises(Problem, match=f"line {above + 2} is longer than the limit of 1 MB"):
            read("y,p\n" + "a,b\n" * above + "a," + "x" * (2**20 + 1) + "\nb,b\n")
    monkeypatch.setattr(limits, "LONGEST_LINE", 1000)
    with pytest.raises(Problem, match="line of more than"):
        read("x" * 2000)
    monkeypatch.setattr(limits, "MOST_ROWS", 2)
    with pytest.raises(Problem, match="50 million rows"):
        read("y,s\n" + ROWS)


@pytest.mark.parametrize("encoding", ["cp932", "utf-16", "gb18030"])
def test_letters_of_several_bytes_survive_wherever_the_file_is_cut(encoding):
    labels = ["陽性" * (1 + row % 7) for row in range(30_001)]
    content = "\n".join(["y,s", *(f"{label},1" for label in labels)]).encode(encoding)
    assert cells(read(content, encoding=encoding))["y"] == labels


def test_cancelling_stops_at_the_next_piece_and_leaves_no_thread(monkeypatch):
    monkeypatch.setattr(delimited, "PIECE", 5000)
    shares, threads = [], threading.active_count()

    def checkpoint(doing, done=None):
        shares.append(done)
        if len(shares) == 3:
            raise Cancelled

    with pytest.raises(Cancelled):
        read_table(source("y,s\n" + ROWS * 5000), checkpoint=checkpoint)
    assert 0 < shares[1] < shares[2] < 0.1
    assert threading.active_count() == threads


def test_the_table_does_not_hold_the_bytes_of_the_file():
    file = source("y,s\n" + ROWS * 100)
    holders = sys.getrefcount(file), sys.getrefcount(file.content)
    table = read_table(file)
    gc.collect()
    after = sys.getrefcount(file), sys.getrefcount(file.content)
    assert (after, len(table)) == (holders, 300)


@pytest.mark.parametrize("title", ["", "Results of March\n\n"])
@pytest.mark.parametrize("separator", ",;")
def test_rows_that_a_spreadsheet_left_in_one_cell_are_split(title, separator):
    clean = (title + '"y","s"\n' + ROWS).replace(",", separator)
    crammed = "".join('"{}"\n'.format(line.replace('"', '""')) for line in clean.splitlines())
    table = read(crammed)
    assert (cells(table), list(table.lines), codes(table)) == (CLEAN, list(read(clean).lines), [])
    assert cells(read_table(source(crammed), table.reading)) == CLEAN


def test_a_chosen_separator_is_obeyed_though_it_leaves_one_column():
    assert cells(read("y,p\na,b\nb,b\n", separator=";")) == {"y,p": ["a,b", "b,b"]}
    assert cells(read("escore\n0,91\n0,62\n", separator=";")) == {"escore": ["0,91", "0,62"]}
    assert read("sep=,\ny;p,q\na;b,1\nb;b,2\n", separator=";").names == ("y", "p,q")


def test_one_column_with_commas_in_its_cells_stays_whole():
    assert cells(read('"weight, kg"\n"70,5"\n"81,2"\n')) == {"weight, kg": ["70,5", "81,2"]}
