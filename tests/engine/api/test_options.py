"""The contract of the options: the released names, docs/command-line.md, --help and the Python calls all agree."""

import inspect
import pydoc
import re
from operator import attrgetter
from pathlib import Path

import pytest

import engine
from engine.api.applying import apply_options
from engine.api.arguments import command_parser, parse_command, window_parser
from engine.api.declaration import Kind
from engine.api.effects import Adds, Sets
from engine.api.options import COMMANDS, OPTIONS, flags_of
from engine.settings import Settings, TreeSettings

ROOT = Path(engine.__file__).parents[1]
PAGE = (ROOT / "docs" / "command-line.md").read_text(encoding="utf-8")
FLAG = re.compile(r"--([a-z][a-z-]*)")

# Scripts rely on these. Each release adds its new options, and no name is ever taken away.
RELEASED_FOR_BOTH = """where month-first append join models-in id rescale relabel missing as-is count no-count subject
    amount positive costs goal prevalence group also-group bands baseline weak-spots map keep-label missing-label
    exact-labels rule-out rule-in score-bands require interval encoding separator decimal header-line sheet field
    no-gold-standard"""
RELEASED = {
    "evaluate": f"""{RELEASED_FOR_BOTH} truth predicted score confidence class-score name lower-is-positive reverse
        all-markers threshold grades no-result true-in""",
    "learn": f"""{RELEASED_FOR_BOTH} target method against ignore as-category max-depth min-leaf validation test folds
        repeats holdout unstratified seed""",
}
RELEASED_FLAGS_ONLY = "json out formats rows title notes analyst sign short csv-decimal save overwrite"
GENERAL = {"help", "version", "language"}


def flags(parser):
    """Return the names in a parser's usage, which has no help texts that could mention others."""
    return set(FLAG.findall(parser.format_usage().replace("[-h]", "[--help]")))


def keywords(call):
    return {name.replace("_", "-") for name in inspect.signature(call).parameters} - {"file"}


def documented(command):
    """Yield each option in the first column of the command's tables: its name, its syntax and its table's heading."""
    for table in re.findall(r"(?:^\|.*\n)+", PAGE, re.MULTILINE):
        heading, _, *cells = (re.split(r"(?<!\\)\|", line)[1].strip() for line in table.splitlines())
        if heading.startswith(f"`{command}`") or (heading.startswith("Both") and command in ("evaluate", "learn")):
            for syntax in re.findall(r"`--[^`]+`\*?", " ".join(cells)):
                yield FLAG.search(syntax)[1], syntax, heading


@pytest.mark.parametrize("command", RELEASED)
def test_no_released_flag_or_keyword_is_gone(command):
    released = set(RELEASED[command].split())
    assert flags(command_parser(command)) >= released | set(RELEASED_FLAGS_ONLY.split()) | GENERAL
    assert keywords(getattr(engine, command)) >= released
    assert keywords(engine.tables) >= released | {"rows"}


def test_the_window_s_flags():
    assert flags(window_parser()) == GENERAL | {"self-check"}
    assert all(f"--{name}" in PAGE for name in flags(window_parser()))


@pytest.mark.parametrize("command", COMMANDS)
def test_the_docs_list_exactly_the_flags_and_the_keywords(command):
    listed = list(documented(command))
    assert {name for name, _, _ in listed} == flags(command_parser(command)) - GENERAL
    in_python = {name for name, _, heading in listed if "command line alone" not in heading}
    assert in_python == keywords(getattr(engine, command))


@pytest.mark.parametrize("command", COMMANDS)
def test_the_docs_give_each_option_s_choices_and_say_whether_it_repeats(command):
    options = {option.flag: option for option in flags_of(command)}
    for name, syntax, _ in documented(command):
        option = options[f"--{name}"]
        assert syntax.endswith("*") == (option.kind not in (Kind.SWITCH, Kind.SINGLE)), name
        assert (" " not in syntax) == (option.kind is Kind.SWITCH), name
        if option.choices:
            assert set(syntax.strip("`*").split()[1].split("\\|")) == set(option.choices)


@pytest.mark.parametrize("call", [engine.evaluate, engine.learn, engine.tables])
def test_help_explains_every_keyword(call):
    shown = pydoc.render_doc(call, renderer=pydoc.plaintext)
    for name in keywords(call) - {"rows"}:
        assert re.search(rf"^ +{name.replace('-', '_')} \(.+\): \w", shown, re.MULTILINE), name
    assert "**options" not in shown
    assert "`rule_in`" in shown and "--rule-in" not in shown


def test_the_signature_s_defaults_change_nothing(saved_as_csv):
    file = saved_as_csv("truth,predicted|a,a|a,b|b,b")
    bound = inspect.signature(engine.evaluate).bind(file)
    bound.apply_defaults()
    expected = engine.evaluate(file)
    assert engine.evaluate(**bound.arguments) == expected
    assert engine.evaluate(file, **dict.fromkeys(bound.kwargs)) == expected


@pytest.mark.parametrize(
    ("call", "keyword"),
    [(engine.evaluate, "out"), (engine.evaluate, "folds"), (engine.learn, "truth"), (engine.tables, "folds")],
)
def test_a_keyword_of_another_call_or_of_the_command_line_is_refused(call, keyword):
    with pytest.raises(TypeError, match=f"no option '{keyword}'"):
        call("unread.csv", **{keyword: 2})


def test_every_option_has_an_effect_on_a_real_setting_or_is_read_by_name():
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "engine" / "api").glob("*.py"))
    settings = Settings().with_learning(TreeSettings("y"))
    for option in OPTIONS:
        if isinstance(option.effect, Sets | Adds):
            attrgetter(option.effect.path)(settings)  # which raises if the setting was renamed
        assert option.effect or re.search(rf"\boptions\.{option.name}\b", source), option.name


def settings_after(typed, saved=None):
    _, options = parse_command("learn", ["unread.csv", "--target", "y", *typed.split()])
    return apply_options(saved or Settings(), options)


def test_options_add_to_a_saved_analysis_and_leave_the_rest_of_it():
    saved = settings_after("--folds 5 --keep-label NA --missing a=9 --title Kept --unstratified --count n")
    settings = settings_after("--keep-label None --missing a=-1 --missing a=99 --seed 0 --no-count", saved)
    assert settings.setup.labels.keep == ("NA", "None")
    assert settings.preparation.missing_codes == (("a", "9"), ("a", "-1"), ("a", "99"))
    assert (settings.learning.folds, settings.learning.seed, settings.learning.stratified) == (5, 0, False)
    assert (settings.report.title, settings.setup.count) == ("Kept", None)


def test_the_second_tree_is_shaped_like_the_first_whatever_the_order_typed():
    (rival,) = settings_after("--against pruned --max-depth 2 --ignore a").tree.kept
    assert (rival.title, rival.max_depth, rival.ignored) == ("Pruned", 2, ("a",))


@pytest.mark.parametrize("typed", ["--folds 1", "--min-leaf 0", "--csv-decimal x", "--header-line -1"])
def test_a_value_out_of_range_is_refused_under_its_option_s_name(typed):
    with pytest.raises(engine.Problem, match=f"not a valid value for {typed.split()[0].lstrip('-')}"):
        settings_after(typed)
