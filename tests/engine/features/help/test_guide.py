import re

import pytest

import resources
from engine.base.language import LANGUAGES
from engine.base.version import VERSION
from engine.base.vocabulary import worded
from engine.evaluation.metrics import METRICS
from engine.features.help.guide import TOPICS, guide_pages, matches
from engine.workflow.examples import EXAMPLES
from resources.locale.update import FOLDER, forms, read_catalogue


def pages_in(language):
    with worded(language):
        return {page.topic: page.markdown for page in guide_pages()}


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_language_has_a_file_for_each_topic_and_no_other(language):
    assert sorted(path.stem for path in (resources.FOLDER / "help" / language).iterdir()) == sorted(TOPICS)


@pytest.mark.parametrize("topic", TOPICS)
def test_both_languages_have_the_same_headings_table_rows_and_links(topic):
    def outline(markdown):
        return re.findall(r"^(?:#+|\||-)|\]\(.*?\)", markdown, re.MULTILINE)

    assert outline(pages_in("en")[topic]) == outline(pages_in("pt_BR")[topic])


def test_links_lead_only_to_topics():
    links = re.findall(r"(?<!!)\[[^]]*\]\((.*?)\)", "".join(pages_in("en").values()))
    assert links and set(links) <= {f"{topic}.md" for topic in TOPICS}


@pytest.mark.parametrize("language", LANGUAGES)
def test_what_is_in_bold_is_what_the_window_calls_it(language):
    entries = read_catalogue(FOLDER / "pt_BR.po")
    wordings = {forms(entry.id if language == "en" else entry.string)[0].replace("&", "") for entry in entries}
    wordings |= {forms(entry.string)[0] for entry in read_catalogue(FOLDER / f"{language}-credit.po")}
    named = re.findall(r"\*\*(.+?)\*\*", "".join(text for key, text in pages_in(language).items() if key != "about"))
    assert {name.replace("&", "") for name in named} - wordings == set()


def test_the_glossary_has_every_metric_from_its_definition():
    glossary = pages_in("pt_BR")["glossary"]
    with worded("pt_BR"):
        assert all(f"### {metric.name}\n\n{metric.meaning}" in glossary for metric in METRICS.values())
    error_rate = glossary.partition("### Taxa de erro")[2].partition("###")[0]
    assert re.findall(r"^- (.*)", error_rate, re.MULTILINE) == [
        "Fórmula: erros / total de casos",
        "Vai de 0% a 100%.",
        "Quanto menor, melhor.",
        "Intervalo de 95%: intervalo de Wilson.",
    ]


def test_about_gives_the_version_and_the_credits():
    about = pages_in("en")["about"]
    assert VERSION in about
    assert all(str(example.credit) in about for example in EXAMPLES)


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("ACURACIA", ["acurácia"]),
        ("acura\u0301cia", ["acurácia"]),
        ("ponto  de corte", ["Ponto de corte"]),
        ("corte acurácia", ["corte", "acurácia"]),
        ("corte árvore", []),
        ("(a", ["(a"]),
        (".*", []),
        (" ", []),
    ],
)
def test_search_ignores_case_and_accents_and_needs_every_word(query, found):
    text = "İ. Ponto de corte (a média de acurácia)"
    assert [text[start:end] for start, end in matches(query, text)] == found
