import pytest

from engine.data.positive import guess_positive, is_negative, opposite


@pytest.mark.parametrize(
    ("negative", "positive"),
    [
        ("0", "1"),
        ("0.0", "1.0"),
        ("-1", "+1"),
        ("0", "2"),
        ("FALSE", "TRUE"),
        ("Não", "SIM"),
        ("nao", "sim"),
        ("No", "Sí"),
        ("N", "S"),
        ("-", "+"),
        ("1:no", "2:yes"),
        ("2:0", "1:1"),
        ("1:0", "2:1"),
        ("saudável", "doente"),
        ("healthy", "glaucoma"),
        ("other", "malignant"),
        ("tested_negative", "tested_positive"),
        ("not sick", "sick"),
        ("não fraude", "fraude"),
        ("non-smoker", "smoker"),
        ("nonsmoker", "smoker"),
        ("norm", "abnorm"),
        ("típico", "atípico"),
        ("conforme", "não conforme"),
        ("não chuva", "chuva"),
        ("sem recidiva", "com recidiva"),
        ("no-recurrence-events", "recurrence-events"),
        ("Não reagente", "Reagente"),
    ],
)
def test_words_decide_whatever_the_order_and_the_counts(negative, positive):
    assert guess_positive([negative, positive], [1, 9], []).index == 1
    assert guess_positive([positive, negative], [9, 1], []).index == 0


@pytest.mark.parametrize("names", [("1", "2"), ("1:cat", "2:dog"), ("F", "M"), ("a", "b")])
def test_other_labels_go_to_the_rarer_class(names):
    assert guess_positive(names, [9, 1], []).index == 1
    assert guess_positive(names, [1, 9], []).index == 0


def test_the_score_name_comes_after_words_and_before_rarity():
    assert guess_positive(["cat", "dog"], [1, 9], ["probDog"]).index == 1
    assert guess_positive(["yes", "no"], [5, 5], ["prob_no"]).index == 0
    assert guess_positive(["cat", "dog"], [1, 9], ["p_dog", "p_cat"]).index == 0


def test_a_models_letter_is_not_a_class():
    assert guess_positive(["a", "b"], [9, 1], ["score_a"]).index == 1
    assert guess_positive(["a", "b"], [9, 1], ["prob_a"]).index == 0


@pytest.mark.parametrize("names", [("cat", "dog"), ("dog", "cat")])
def test_a_tie_goes_to_the_first_seen_and_says_so(names):
    guess = guess_positive(names, [5, 5], [])
    assert (guess.index, guess.arbitrary) == (0, True)
    assert not guess_positive(names, [4, 5], []).arbitrary


@pytest.mark.parametrize(
    ("negative", "positive"),
    [("no", "yes"), ("0", "1"), ("não", "sim"), ("FALSE", "TRUE"), ("Healthy", "Sick")],
)
def test_opposites_keep_the_style(negative, positive):
    assert (opposite(negative), opposite(positive)) == (positive, negative)
    assert is_negative(negative)
    assert not is_negative(positive)


def test_an_ordinary_word_has_no_opposite():
    assert opposite("cat") is None
    assert opposite("F") is None
