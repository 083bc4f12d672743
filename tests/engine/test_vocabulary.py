import re
import string
from typing import get_args

import pytest

import engine
from engine.base.language import LANGUAGES, set_language
from engine.base.text import Text
from engine.base.vocabulary import Field, Vocabulary, reworded, set_vocabulary
from engine.features.help.guide import guide_pages, matches
from resources.locale.update import FOLDER, forms, read_catalogue

ENTRIES = [entry for entry in read_catalogue(FOLDER / "pt_BR.po") if entry.id]
MESSAGES = {
    "en": [form for entry in ENTRIES for form in forms(entry.id)],
    "pt_BR": [form for entry in ENTRIES for form in forms(entry.string)],
}


def placeholders(message):
    return [part[1:3] for part in string.Formatter().parse(message) if part[1]]


@pytest.mark.parametrize(
    ("language", "vocabulary", "gone"),
    [
        ("en", "laboratory", "precision|recall"),
        ("pt_BR", "laboratory", "precisão|revocação|[ad] VPP|VPP médi?a"),
        ("en", "agreement", "sensitivity|specificity|accuracy|an (positive|negative)"),
        ("pt_BR", "agreement", "sensibilidade|especificidade|acurácia"),
        ("en", "credit", "flag(s|ged|ging)?"),
        ("pt_BR", "credit", r"escores?|sinaliz\w+"),
    ],
)
def test_no_message_keeps_a_word_that_the_field_does_not_use(language, vocabulary, gone):
    for message in MESSAGES[language]:
        changed = reworded(message, language, vocabulary)
        assert placeholders(changed) == placeholders(message)
        assert not re.search(rf"(?i)(?<![\w-])({gone})(?![\w-])", re.sub(r"\{.*?\}", "", changed)), changed


def test_the_users_own_text_is_never_reworded():
    set_vocabulary("laboratory")
    assert str(Text("Precision of {precision:q}", precision="precision")) == "PPV of “precision”"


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
    set_language(language)
    set_vocabulary(vocabulary)
    (page,) = [page.markdown for page in guide_pages() if page.topic == "fields"]
    assert [term for term in TERMS[language].split(", ") if not matches(term, page)] == []
