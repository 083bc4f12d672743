import pytest

from engine.data.formats import read_table
from engine.data.source import Source

ROWS = "not ill,0.5,1,7\nill,0.25,1,8\nill,0.75,2,7\nnot ill,0.1,3,8\n"


def read(text):
    return read_table(Source("f.csv", text.encode()))


def declared(table):
    return {column.name: (column.role, column.categories) for column in table.columns}


@pytest.mark.parametrize("separator", ",\t")
def test_a_list_of_folds_is_a_type_and_no_number(separator):
    text = "y,p,Fold,site\nill not\\ ill,continuous,1 2 3,discrete\nclass,meta,meta,\n" + ROWS
    table = read(text.replace(",", separator))
    assert (table.lines, table.findings) == (range(4, 8), ())
    assert declared(table) == {
        "y": ("class", ("ill", "not ill")),
        "p": ("meta", None),
        "Fold": ("meta", ("1", "2", "3")),
        "site": (None, ()),
    }


@pytest.mark.parametrize(
    "header",
    [
        "cD#y,C#p,mD#Fold,D#site\n",
        "y,p,Fold,site\nd,c,d,d\nc,,m,\n",
        "y,p,Fold,site\nd,c,d,d\nclass,unit=mg,ignore,\n",
    ],
)
def test_short_forms(header):
    table = read(header + ROWS)
    assert len(table) == 4
    assert declared(table) == {"y": ("class", ()), "p": (None, None), "Fold": ("meta", ()), "site": (None, ())}


@pytest.mark.parametrize("rows", ["a b,a b\n,\n", "d,d\n,\n", ",\nclass,meta\n"])
def test_either_row_may_be_empty(rows):
    assert read("y,p\n" + rows + "a,b\nb,b\na,a\n").lines == range(4, 7)


@pytest.mark.parametrize("rows", ["d,d\nc,c\nd,c\nc,d\n", "d,d\na,b\nb,b\na,a\n", "a b,a b\na,b\nb,b\na,a\n"])
def test_labels_that_read_like_types_are_rows(rows):
    assert len(read("y,p\n" + rows)) == 4
