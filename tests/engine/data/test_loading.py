import errno
from pathlib import Path

import pytest

from engine.base.problems import Problem
from engine.data import limits, loading
from engine.data.loading import open_source


def test_the_bytes_outlive_the_file(tmp_path):
    path = tmp_path / "a.csv"
    path.write_bytes(b"y,p\na,b\n")
    opened = open_source(path)
    path.unlink()
    assert (opened.name, opened.content, opened.path) == ("a.csv", b"y,p\na,b\n", path)


def test_a_folder_and_a_missing_file(tmp_path):
    with pytest.raises(Problem, match="is a folder"):
        open_source(tmp_path)
    with pytest.raises(Problem, match=r"gone\.csv was not found"):
        open_source(tmp_path / "gone.csv")


@pytest.mark.parametrize(
    ("code", "words"), [(errno.EACCES, "locked"), (errno.ENOENT, "not found"), (errno.EIO, "disk")]
)
def test_a_file_that_is_locked_or_vanishes(tmp_path, monkeypatch, code, words):
    def fail(*_):
        raise OSError(code, "no")

    (tmp_path / "a.csv").write_text("y")
    monkeypatch.setattr(Path, "open", fail)
    with pytest.raises(Problem, match=words):
        open_source(tmp_path / "a.csv")


def test_size_and_rows_are_refused_before_the_file_is_held(tmp_path, monkeypatch):
    path = tmp_path / "a.csv"
    path.write_bytes(b"y\r\n" + b"a\r\n\r\n" * 10)
    monkeypatch.setattr(loading, "_CHECKED_FIRST", 0)
    monkeypatch.setattr(limits, "MOST_ROWS", 10)
    assert open_source(path).content == path.read_bytes()
    monkeypatch.setattr(limits, "MOST_ROWS", 9)
    with pytest.raises(Problem, match="50 million rows"):
        open_source(path)
    monkeypatch.setattr(limits, "MOST_BYTES", 20)
    with pytest.raises(Problem, match="4 GB"):
        open_source(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    ("text", "words"),
    [
        pytest.param(("a," * 20_000 + "a\n") * 3, "20,001 columns", id="columns"),
        pytest.param("y,p\n" + "a,b\n" * 99_999 + "a," + "x" * (2**20 + 1) + "\n", "line 100001 ", id="cell"),
        pytest.param("y,p\r\n" + "a,b\r\n" * 99_999 + 'a,"' + "x, " * 2**19 + '"', "line 100001 ", id="quoted cell"),
    ],
)
def test_columns_and_cells_are_refused_before_the_file_is_held(tmp_path, monkeypatch, text, words, encoding):
    (tmp_path / "a.csv").write_bytes(text.encode(encoding))
    monkeypatch.setattr(loading, "_CHECKED_FIRST", 0)
    with pytest.raises(Problem, match=words):
        open_source(tmp_path / "a.csv")


def test_a_long_line_of_short_cells_is_within_the_limits(tmp_path, monkeypatch):
    content = b"a,b,c\n" + b"1,2,3\n" * 50 + b",".join([b"x" * 2**19] * 3) + b"\n"
    (tmp_path / "a.csv").write_bytes(content)
    monkeypatch.setattr(loading, "_CHECKED_FIRST", 0)
    assert open_source(tmp_path / "a.csv").content == content


def test_a_file_read_ahead_is_read_once_and_a_fault_waits_until_it_is_opened(tmp_path, monkeypatch):
    monkeypatch.setattr(loading, "_WORTH_READING_AHEAD", 0)
    path = tmp_path / "cases.csv"
    path.write_bytes(b"a,b\n1,2\n")
    read, real = [], loading._content
    monkeypatch.setattr(loading, "_content", lambda *file: read.append(file) or real(*file))
    with loading.reading_ahead(path):
        assert (open_source(path).content, len(read)) == (b"a,b\n1,2\n", 1)
        path.write_bytes(b"c\n3\n")
        assert open_source(path).content == b"c\n3\n"
    monkeypatch.setattr(loading, "_content", lambda *_: (tmp_path / "gone.csv").read_bytes())
    with loading.reading_ahead(path), pytest.raises(Problem, match="was not found"):
        open_source(path)
