import gzip

import pytest

from engine.base.problems import Problem
from engine.data.formats import read_table
from engine.data.source import Source


@pytest.mark.parametrize(
    ("program", "content"),
    [
        ("SPSS", b"$FL2@(#) IBM SPSS STATISTICS"),
        ("SPSS", b"$FL3@(#) SPSS DATA FILE"),
        ("Stata", b"<stata_dta><header>"),
        ("SAS", b"**COMPRESSED** " * 5),
        ("SAS", bytes(12) + bytes.fromhex("c2ea8163b31411cf")),
        ("SAS", bytes(12) + bytes.fromhex("c2ea8160b31411cf")),
        ("SAS", b"HEADER RECORD*******LIBRARY HEADER RECORD!!!!!!!"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_statistics_package_is_named_where_its_file_cannot_be_read(program, content):
    with pytest.raises(Problem, match=f"(data file|catalogue) of {program}"):
        read_table(Source("data.csv", content))


@pytest.mark.parametrize(
    "content", [gzip.compress(b"a,b\n1,2\n"), b"\x1f\x8bbroken", b"\xfd7zXZbroken and long"], ids=len
)
def test_any_other_compressed_file_is_an_archive(content):
    with pytest.raises(Problem, match="compressed archive"):
        read_table(Source("data.gz", content))


@pytest.mark.parametrize("name", ["data.rds", "data.RData", "data.rda"])
def test_a_file_of_r_is_named_by_its_ending(name):
    with pytest.raises(Problem, match="data file of R,"):
        read_table(Source(name, gzip.compress(b"RDX3")))


@pytest.mark.parametrize("name", ["BMI", "GIF89a", "PAR1", "BZh91AY", "RDX3", "$FL2", "@relational"])
def test_a_first_column_that_resembles_a_signature(name):
    assert read_table(Source("a.csv", f"{name},y\n1,a\n2,PAR1".encode())).names == (name, "y")
