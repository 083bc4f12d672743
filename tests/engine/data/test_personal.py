import threading

import pytest

from engine.base.text import Joined, Private, Text, withholding
from engine.data.personal import names_people
from engine.data.table import Column

LETTERS = "abcdefghijklmnopqrst"
FULL_NAMES = [f"Given{letter} de Family{letter}" for letter in LETTERS]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Nome do paciente", ["aa", "bb"]),
        ("patientid", ["1", "2", "3"]),
        ("LastName", ["Aa", "Bb", "Cc"]),
        ("customer", list(LETTERS)),
        ("doctor", FULL_NAMES[:2]),
        ("sample_no", [str(number) for number in range(20)]),
        ("Código de barras", ["0012345", "0012346"]),
        ("column 1", FULL_NAMES),
        ("x", [name.upper() for name in FULL_NAMES]),
        ("x", [f"{letter}@example.org" for letter in LETTERS]),
        ("x", [f"7890000000{number:03}" for number in range(20)]),
        ("x", [f"123.456.{number:03}-00" for number in range(20)]),
    ],
)
def test_names_and_ids_are_told_by_their_title_or_their_cells(name, values):
    assert names_people(Column.of(name, values * 10))


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("student", ["yes", "no"]),
        ("customer", ["new", "returning", "lapsed"]),
        ("name==username", ["0", "1"]),
        ("confidence(a)", ["3.0169123107445E-5", "1.94971401894E-7"]),
        ("telephone", ["yes", "none"]),
        ("phone_calls", [str(number) for number in range(20)]),
        ("patient_age", [str(number) for number in range(20, 90)]),
        ("site_id", [f"S{number}" for number in range(20)]),
        ("hospital name", FULL_NAMES),
        ("model name", ["forest", "knn"]),
        ("income", [str(10_000 + 917 * number) for number in range(50)]),
        ("seen", [f"2025-01-{day:02}" for day in range(1, 29)]),
        ("contract", ["Month-to-month", "One year", "Two year"]),
        ("rating", ["Very Good", "Very Poor"]),
    ],
)
def test_what_describes_a_case_names_nobody(name, values):
    assert not names_people(Column.of(name, values * 10))


def test_private_words_are_withheld_on_one_thread_and_only_for_a_while():
    text = Joined(Text("{names:q}", names=[Private("a"), "b"]), Private("c", None), "d")
    in_the_window = []
    with withholding():
        other = threading.Thread(target=lambda: in_the_window.append(str(text)))
        other.start()
        other.join()
        assert str(text) == "(withheld) and “b” d"
    assert in_the_window == [str(text)] == ["“a” and “b” c d"]
