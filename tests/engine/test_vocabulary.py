import shutil
import string
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import get_args

import pytest

import engine
from engine.api import calls
from engine.base.language import FALLBACKS, LANGUAGES, catalogue_path
from engine.base.number_format import Number
from engine.base.text import Joined, Plural, Text
from engine.base.vocabulary import Field, Vocabulary, Wording, current_wording, worded
from engine.data.threads import in_parallel
from engine.features.help.guide import guide_pages, matches
from main import main
from resources.locale.update import (
    FOLDER,
    GENERAL_TERMS,
    forms,
    has_general_term,
    read_catalogue,
    update_field,
    wordings,
    write_catalogue,
)

MESSAGES = [entry.id for entry in read_catalogue(FOLDER / "pt_BR.po") if entry.id]
HOW = "run `python -m resources.locale.update`, and write what it lists"
OPTIONS = {"truth": "y", "score": "s"}


def placeholders(message):
    return sorted(part[1:3] for part in string.Formatter().parse(message) if part[1])


def test_every_field_has_a_catalogue_in_every_language():
    assert set(FALLBACKS) == set(get_args(Vocabulary)) - {"general"}
    assert set(GENERAL_TERMS) == {Wording(language, vocabulary) for language in LANGUAGES for vocabulary in FALLBACKS}


@pytest.mark.parametrize("wording", GENERAL_TERMS, ids="-".join)
def test_a_message_with_a_general_term_has_its_fields_version_or_is_knowingly_left(wording, tmp_path):
    inherited = wordings(Wording(wording.language, FALLBACKS[wording.vocabulary]), MESSAGES)
    copy = tmp_path / "copy.po"
    shutil.copy(catalogue_path(wording), copy)
    assert [entry.id for entry in update_field(copy, wording, inherited)] == [], HOW
    entries = [entry for entry in read_catalogue(catalogue_path(wording)) if entry.id]
    assert [entry.id for entry in entries if entry.id not in inherited] == [], HOW
    for entry in entries:
        own = forms(entry.string)
        assert list(map(placeholders, own)) == list(map(placeholders, inherited[entry.id]))
        is_left = own == inherited[entry.id]
        assert is_left or not has_general_term(" ".join(own), wording), own


def test_an_update_lists_new_and_changed_messages_and_drops_the_stale(tmp_path):
    credit = Wording("pt_BR", "credit")
    path = tmp_path / "credit.po"
    shutil.copy(catalogue_path(credit), path)
    inherited = {"Score": ("Escore",), "New": ("Um escore novo",), "Other": ("O {escore} de --escore",)}
    assert [entry.id for entry in update_field(path, credit, inherited)] == ["New"]
    catalogue = read_catalogue(path)
    assert {entry.id: entry.string for entry in catalogue if entry.id} == {"New": "", "Score": "Score"}
    catalogue["New"].string = "Um score novo"
    write_catalogue(path, catalogue)
    assert update_field(path, credit, inherited) == []
    for _ in range(2):  # it stays listed until someone has read it again
        assert [entry.id for entry in update_field(path, credit, inherited | {"Score": ("O escore",)})] == ["Score"]


@pytest.mark.parametrize(
    ("language", "vocabulary", "said"),
    [
        ("en", "general", ["Precision", "Specificity", "at most 2 cases flagged"]),
        ("en", "credit", ["Precision", "Specificity", "at most 2 cases refused"]),
        ("en", "agreement", ["PPV", "Negative percent agreement", "at most 2 cases flagged"]),
        ("pt_BR", "laboratory", ["VPP", "Especificidade", "no máximo 2 casos sinalizados"]),
        ("pt_BR", "agreement", ["VPP", "Concordância percentual negativa", "no máximo 2 casos sinalizados"]),
        ("pt_BR", "credit", ["Precisão", "Especificidade", "no máximo 2 casos recusados"]),
    ],
)
def test_a_field_says_its_own_version_and_else_what_it_falls_back_on(language, vocabulary, said):
    texts = [Text("Precision"), Text("Specificity"), Plural("at most {n} case flagged", "at most {n} cases flagged", 2)]
    with worded(language, vocabulary):
        assert list(map(str, texts)) == said


def test_the_users_own_text_is_never_reworded():
    with worded(vocabulary="credit"):
        assert str(Text("Rank all {n} markers", n="flagged")) == "Rank all flagged variables"


def test_two_calls_at_once_each_have_their_own_words(saved_as_csv, two_models, monkeypatch):
    file = saved_as_csv(two_models(0))

    def call(wording):
        with worded(wording.language):
            return engine.evaluate(file, field=wording.vocabulary, **OPTIONS)

    both = [Wording("pt_BR", "credit"), Wording("en", "laboratory")]
    alone = list(map(call, both))
    assert alone[0] != alone[1]
    meeting = threading.Barrier(2, timeout=60)
    json_result = calls.json_result
    seen = set()

    def in_step(analysis):
        meeting.wait()  # so that both have chosen their words before either writes any
        seen.add(str(Text("Rows flagged")))
        result = json_result(analysis)
        meeting.wait()
        return result

    monkeypatch.setattr(calls, "json_result", in_step)
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(call, both)) == alone
    assert seen == {"Linhas recusadas", "Rows flagged"}


def test_a_call_leaves_no_words_behind(saved_as_csv, two_models, capsys):
    file = saved_as_csv(two_models(0))
    engine.evaluate(file, field="credit", **OPTIONS)
    assert current_wording() == Wording()
    arguments = ["evaluate", str(file), "--truth", "y", "--score", "s", "--field", "laboratory", "--language", "pt_BR"]
    assert main(arguments) == 0
    assert "VPP" in capsys.readouterr().out
    assert current_wording() == Wording()


def test_a_problem_keeps_the_words_of_its_call(saved_as_csv, two_models):
    file = saved_as_csv(two_models(0))
    with pytest.raises(engine.Problem) as raised:
        engine.evaluate(file, truth="y", predicted="y", no_gold_standard=True)
    assert current_wording() == Wording()
    with worded("pt_BR", "credit"):
        assert "is chosen both as the comparator and" in str(raised.value)


def test_worker_threads_have_the_words_of_their_call():
    with worded("pt_BR", "laboratory"):
        assert list(in_parallel(str, [Text("Precision"), Number(0.5)])) == ["VPP", "0,5"]


def test_a_field_changes_no_key_and_no_number(saved_as_csv, two_models):
    file = saved_as_csv(two_models(0))

    def without_sentences(value):
        if isinstance(value, dict):
            return {key: without_sentences(inner) for key, inner in value.items() if key not in ("text", "verdict")}
        return list(map(without_sentences, value)) if isinstance(value, list) else value

    options = {"truth": "y", "score": ["s", "t"], "group": "p"}
    results = [engine.evaluate(file, field=field, **options) for field in get_args(Field)]
    results.append(engine.evaluate(file, no_gold_standard=True, **options))
    assert all(without_sentences(result) == without_sentences(results[0]) for result in results)
    with pytest.raises(engine.Problem, match="field"):
        engine.evaluate(file, field="bank")


TERMS = {
    "en": "PPV, NPV, likelihood ratio, repeatability, positive percent agreement, negative percent agreement, "
    "PPA, NPA, gold standard, KS, Gini, bad rate, approval rate, profit, precision, recall",
    "pt_BR": "VPP, VPN, razão de verossimilhança, repetibilidade, concordância percentual positiva, padrão-ouro, "
    "concordância percentual negativa, KS, Gini, taxa de maus, inadimplência, taxa de aprovação, lucro, score, recusar",
}


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("vocabulary", get_args(Vocabulary))
def test_the_guide_finds_every_fields_terms(language, vocabulary):
    with worded(language, vocabulary):
        (page,) = [page.markdown for page in guide_pages() if page.topic == "fields"]
    assert [term for term in TERMS[language].split(", ") if not matches(term, page)] == []


@pytest.mark.parametrize(
    ("language", "sentence", "said"),
    [
        ("en", Joined(Text("It approves no one."), Text("Notes")), "Cross-validated: it approves no one. Notes"),
        ("pt_BR", Text("Kappa is {kappa}.", kappa=1), "Com validação cruzada: o kappa é 1."),
        ("en", Text("{name}: {score}.", name="North", score=1), "Cross-validated: North: 1."),
        ("en", Text("AUC"), "Cross-validated: AUC"),
        ("en", Text("Gini"), "Cross-validated: Gini"),
    ],
)
def test_a_sentence_after_a_colon_loses_its_capital_but_a_name_does_not(language, sentence, said):
    with worded(language):
        assert str(Text("Cross-validated: {sentence:clause}", sentence=sentence)) == said


@pytest.mark.parametrize(
    "classes", [("neg", "+", "++"), ("cyst", "polyp", "scar"), ("positive", "negative", "negative")]
)
def test_neither_of_two_readers_is_called_the_truth(classes, saved_as_csv):
    first = [*classes] * 10
    file = saved_as_csv({"a": first, "b": [classes[1], *first[1:]]})
    sentences = " ".join(engine.tables(file, truth="a", predicted="b", no_gold_standard=True)["findings"]["Text"])
    assert "The comparator was the column “a”" in sentences
    assert not [word for word in ("the reference", "cases right", "mistake", "always answering") if word in sentences]
