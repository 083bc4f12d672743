import re
import shutil
import string

import pytest

from engine.base.text import Plural, Text
from engine.base.vocabulary import worded
from engine.workflow.examples import EXAMPLES, example_path
from main import main
from resources.locale.update import FOLDER, forms, messages_in, read_catalogue, source_messages, update

PORTUGUESE = FOLDER / "pt_BR.po"
ENTRIES = [entry for entry in read_catalogue(PORTUGUESE) if entry.id]
HOW = "run `python -m resources.locale.update`, and translate what it lists"


def placeholders(wording):
    named = {(name, style) for _, name, style, _ in string.Formatter().parse(wording) if name is not None}
    return named, sorted(re.findall(r"%(?:\(\w+\))?[sr]", wording))


def test_the_catalogue_has_exactly_the_messages_of_the_source():
    wanted, held = set(map(forms, source_messages())), {forms(entry.id) for entry in ENTRIES}
    assert not wanted - held, HOW
    assert not held - wanted, HOW


def test_every_message_is_translated():
    assert [entry.id for entry in ENTRIES if entry.fuzzy or not all(forms(entry.string))] == [], HOW


def test_translations_keep_every_plural_form_placeholder_and_style():
    def differs(entry):
        return list(map(placeholders, forms(entry.id))) != list(map(placeholders, forms(entry.string)))

    assert [entry.id for entry in ENTRIES if differs(entry)] == []


def test_each_menu_has_a_key_of_its_own():
    keys = [re.findall(r"&(\w)", entry.string.lower()) for entry in ENTRIES if re.search(r"&\w", forms(entry.id)[0])]
    assert keys and all(len(found) == 1 for found in keys)
    assert len({found[0] for found in keys}) == len(keys)


def test_messages_are_found_inside_f_strings():
    source = """x = f"{Text('and')}" + str(Plural("one", "many", n, at=Text("a " "b")))"""
    assert list(messages_in(source, "x.py")) == ["and", ("one", "many"), "a b"]


@pytest.mark.parametrize("call", ["Text(name)", "Text(f'{n} rows')", "Text('a' + b)", "Plural('one', many, 2)"])
def test_a_message_that_is_not_a_literal_is_refused(call):
    with pytest.raises(ValueError, match=r"x\.py:1"):
        list(messages_in(call, "x.py"))


def test_an_update_keeps_translations_drops_the_stale_and_lists_the_new(tmp_path):
    path, messages = tmp_path / "pt_BR.po", {"Accuracy": ["a.py"], ("{n} cat", "{n} cats"): ["b.py"]}
    shutil.copy(PORTUGUESE, path)
    assert [entry.id for entry in update(path, messages)] == [("{n} cat", "{n} cats")]
    assert [entry.string for entry in read_catalogue(path) if entry.id] == ["Acurácia", ("", "")]
    once = path.read_bytes()
    update(path, messages)
    assert path.read_bytes() == once


def test_portuguese_plurals_and_numbers():
    with worded("pt_BR"):
        assert [str(Plural("{n} row", "{n} rows", n)) for n in (0, 1, 1500)] == ["0 linhas", "1 linha", "1.500 linhas"]
        assert str(Text("{names}", names=[0.5, 2, 1234.5])) == "0,5; 2 e 1.234,5"
        assert str(Text("{names}", names=[1000, 2, 3])) == "1.000, 2 e 3"


def test_each_example_has_its_portuguese_file():
    with worded("pt_BR"):
        paths = [example_path(example.file) for example in EXAMPLES if example.file]
        assert paths[0].name == "chuva.csv"
        assert all(path.is_file() for path in paths)


def test_the_command_line_help_is_in_portuguese(capsys):
    with pytest.raises(SystemExit):
        main(["evaluate", "--help", "--language", "pt_BR"])
    shown = capsys.readouterr().out
    assert shown.startswith("uso: gabarito evaluate")
    assert "--costs ARQUIVO" in shown


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["evaluate"], "falta informar ARQUIVO"),
        (["evaluate", "a.csv", "--truth"], "em --truth, falta o valor"),
        (["evaluate", "a.csv", "--nada"], "argumentos desconhecidos: --nada"),
        (["learn", "a.csv", "--validation", "x"], "'x' não é uma opção válida"),
        (["learn", "a.csv", "--folds", "x"], "'x' não é um valor válido"),
    ],
)
def test_the_command_line_refuses_in_portuguese(arguments, words, capsys):
    assert main([*arguments, "--language", "pt_BR"]) == 2
    assert words in capsys.readouterr().err
