"""What a column's name suggests about its part (true class, prediction or score), in English, Portuguese and Spanish.

A name is split into words without case or accents, which are looked up in the lists below.

The result, `NameHints`, is the main evidence from which the roles of a table's columns are guessed. For example,
`y_true` is clearly a true class, and `rf_proba` is clearly a score, of the model `rf`.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

from engine.data.positive import word_set, words_of

_TRUTH = word_set(
    "true truth truths actual actuals real reais observed gold reference groundtruth gt ytrue ytest gabarito "
    "verdade verdadeiro verdadeira verdad verdadero verdadera observado observada referencia ouro oro"
)
_CLASS = word_set(
    "y class classes label labels target outcome diagnosis obs ref expected answer classe rotulo alvo "
    "desfecho diagnostico esperado esperada resposta clase etiqueta objetivo desenlace respuesta"
)
# A borrower's failure to pay.
_DEFAULT = word_set(
    "default defaulted defaulter delinquent bad inadimplente inadimplencia inadimpliu mau moroso impago"
)
# What a model is built to foresee. Among many yes/no columns, these are hardly ever the features.
_EVENT = _DEFAULT | word_set(
    "disease sick churn churned exited attrition survived died death fraud spam doenca doente obito fraude "
    "evasao cancelou sobreviveu enfermedad enfermo recurrence relapse recidiva"
)
_OUTCOME = _EVENT | word_set(
    "result status response category type species condition resultado situacao categoria tipo especie condicao "
    "condicion biopsy biopsia histology histologia"
)
# Words that may stand beside an event without changing its meaning, as in `is_fraud`.
_FLAG = word_set("is has flag fl flg yn value pagador cliente customer")
_BUREAU = word_set("serasa spc quod boavista fico experian equifax transunion vantage bureau")
_PREDICTION = word_set(
    "pred preds predict predicted prediction predictions ypred yhat hat forecast estimate estimated "
    "classified scored guess previsto prevista previsao predito predita predicao estimado estimada "
    "classificado classificada prediccion predicho predicha pronostico pronosticado prevision "
    "clasificado clasificada"
)
_MODEL = word_set(
    "p m model classifier decision output response test tree forest random logistic logreg regression bayes "
    "naive neural network boosting gradient adaboost lda qda knn svm svc rf lr nb nn mlp cnn glm gbm xgb "
    "xgboost lgbm lightgbm catboost ai ia modelo classificador decisao saida teste arvore floresta regressao "
    "logistica clasificador salida prueba arbol"
)
# A plain table's class, or one of its features, may be called any of these.
_AMBIGUOUS = word_set("p m decision output response test decisao saida teste salida prueba")
CONFIDENCE = word_set("confidence conf confianca confianza certainty certeza")
_PROBABILITY = CONFIDENCE | word_set(
    "prob probs proba probas probability probabilities yprob yproba phat posterior probabilidade probabilidad"
)
_RISK = word_set("risk risks risco riesgo chance pd propensity")
_SCORE = _PROBABILITY | word_set(
    "score scores yscore logit logits risk propensity likelihood distribution escore escores pontuacao "
    "risco chance puntuacion puntaje riesgo"
)
_SHORT_SCORE = word_set("p pr s")
_FILLER = word_set("de da do del la of the is value values valor standard padrao ground name nome test teste")
_NUMBERING = word_set(
    "id ids idx index indice row rowid rowindex inst instance linha fila unnamed fold folds resample dobra "
    "repeat rep iteration seed config split partition codigo"
)
# Columns that an export adds about each prediction, such as whether it was right.
_CHECKING = word_set(
    "error erro errors correct correto correta correcto correcta acerto acertou acierto wrong hit match "
    "residual loss weight threshold cutoff limiar corte umbral selected date time"
)
_RECORDS = word_set("id ids rowid unnamed codigo code date data fecha prontuario mrn")
_CORRECT = word_set("correct correto correta correcto correcta")
_GENE = re.compile(r"[a-z]\d{2,}[a-z]?")  # p53 and s100b are markers, and y2024 is a year
_ROLE_WORDS = _TRUTH | _CLASS | _PREDICTION | _SCORE | _SHORT_SCORE | _FILLER
_KNOWN = _ROLE_WORDS | _OUTCOME | _MODEL | _NUMBERING | _CHECKING
# Words that are recognised even when run together, as in `trueclass`.
_JOINABLE = frozenset(
    word for word in _TRUTH | _CLASS | _PREDICTION | _SCORE | _OUTCOME | _CORRECT if len(word) > 2
) | {*("y", "value", "valor", "test", "model", "ground")}
_OPENINGS = ("predicted", "prediction", "probability")  # split off whatever follows them, as in `predictedweather`
_LONGEST_JOINED = 40
# SPSS Modeler writes `$R-churn` for the answers of model R, `$RC-churn` for their confidence, and so on.
_MODELER = re.compile(r"\$([A-Z]+?)(C|P|RP|AP|I)?(\d*)-(.+)")
_MODELER_PARTS = {None: "predicted", "C": "confidence", "P": "confidence", "RP": "propensity", "AP": "propensity"}
LOGIT = re.compile(r"logits?|log[\s_.-]?prob(?:abilit(?:y|ies)|as?|s)?", re.IGNORECASE)
# What laboratories and lenders call the true class. `over 60` could be an age.
_DIAGNOSIS = re.compile(r"(final[ _])?(dx|diag\.?|diagnosis|diagn[oó]stico)([ _](final|definitivo))?", re.IGNORECASE)
_IN_ARREARS = re.compile(r"(over[ _]?90|ever[ _]?[369]0)([ _]?(m|mob)[ _]?\d+)?|fpd", re.IGNORECASE)
_SPSS = re.compile(r"(PRE|PGR)_(\d+)")  # the columns that SPSS's logistic regression saves
_SPSS_PARTS = {"PRE": "probability", "PGR": "predicted"}


class Hint(IntEnum):
    """How strongly a name suggests a part."""

    NONE = 0
    FAINT = 1  # `passenger_class` as a truth, `credit_score` as a score
    FAIR = 2  # `diagnosis` as a truth, `lda` as a prediction
    CLEAR = 3  # `y_true`, `predicted`, `probability`


@dataclass(frozen=True)
class NameHints:
    """The words of a column's name, and how strongly they suggest each part."""

    words: tuple[str, ...]
    truth: Hint
    prediction: Hint
    score: Hint
    names_an_id: bool  # an identifier or a fold
    checks_model: bool  # says how a prediction fared, such as Weka's `error`

    @property
    def own_words(self) -> frozenset[str]:
        """The words that tell one model's columns from another's, such as `rf` in `pred_rf` and `rf_proba`."""
        return frozenset(self.words) - _ROLE_WORDS

    @property
    def names_a_method(self) -> bool:
        """Whether it has a word such as `forest` or `svm`, which no feature would have."""
        return not (_MODEL - _AMBIGUOUS).isdisjoint(self.words)

    @property
    def names_an_event(self) -> bool:
        """Whether it names something to foresee, as `Churn` and `is_fraud` do and `churn_reason` does not."""
        return bool(rest := set(self.words) - _FLAG) and rest <= _EVENT

    @property
    def names_a_default(self) -> bool:
        """Whether the event is a borrower's default."""
        return self.names_an_event and not _DEFAULT.isdisjoint(self.words)

    @property
    def names_a_rating(self) -> bool:
        """Whether it names a score in points, or a credit bureau."""
        return not (_BUREAU | {"score", "escore", "pontuacao", "puntaje"}).isdisjoint(self.words)

    @property
    def names_a_probability(self) -> bool:
        return not _PROBABILITY.isdisjoint(self.words)

    @property
    def names_a_risk(self) -> bool:
        """Whether it names a probability, or a word such as `risk` that means one if the values allow."""
        return self.names_a_probability or not _RISK.isdisjoint(self.words)

    @property
    def says_only_correct(self) -> bool:
        """Whether it is just `correct`: OpenML's true class, and elsewhere whether the answer was right."""
        return len(self.words) == 1 and self.words[0] in _CORRECT

    @property
    def keeps_records(self) -> bool:
        """Whether the whole name is that of an id, a date or a fold."""
        words = {word for word in self.words if not word.isdigit()}
        return bool(words & _RECORDS) or (bool(words) and words <= (_NUMBERING | _CHECKING) - {"weight"})

    @property
    def has_hint(self) -> bool:
        """Whether it suggests a true class, a prediction or a score at all."""
        return bool(self.truth or self.prediction or self.score)


@lru_cache(2**15)  # more than a table has columns, since each change of a role reads all their names several times
def read_name_hints(name: str) -> NameHints:
    """Return what a column's name suggests about its part."""
    ordered = tuple(part for word in words_of(_spelt_out(name.strip())) for part in _split_compound(word))
    words = frozenset(word for word in ordered if not word.isdigit())
    if _GENE.fullmatch("".join(ordered)):
        words = frozenset()
    truth = _truth_hint(words)
    checks_model = bool(words & _CHECKING) and truth < Hint.CLEAR
    return NameHints(
        ordered, truth, _prediction_hint(words), _score_hint(words), bool(words & _NUMBERING), checks_model
    )


def is_plain_score_name(words: Sequence[str]) -> bool:
    """Return whether these words say that it is a score, and nothing more."""
    return not (_SCORE | _PREDICTION | _SHORT_SCORE).isdisjoint(words) and set(words) <= _ROLE_WORDS | _MODEL


def _spelt_out(name: str) -> str:
    """Put the abbreviations of laboratories, lenders and SPSS into words that the lists have."""
    if _DIAGNOSIS.fullmatch(name):
        return "diagnosis"
    if _IN_ARREARS.fullmatch(name):
        return "default"
    if modeler := _MODELER.fullmatch(name):
        model, part, number, subject = modeler.groups()
        return f"{_MODELER_PARTS.get(part, 'id')} {model} {number} {subject}"
    spss = _SPSS.fullmatch(name)
    return f"{_SPSS_PARTS[spss[1]]} {spss[2]}" if spss else LOGIT.sub("logit", name)


def _split_compound(word: str) -> tuple[str, ...]:
    """Return the known words in one word, as `trueclass` is two and `outcomes` is `outcome`."""
    if word in _KNOWN or len(word) > _LONGEST_JOINED:
        return (word,)
    if singular := _singular(word):
        return (singular,)
    opening = next((opening for opening in _OPENINGS if word.startswith(opening)), None)
    return _known_words_in(word) or ((opening, word.removeprefix(opening)) if opening else (word,))


def _singular(word: str) -> str | None:
    """Return the name of a part that this word is the plural of, as with `outcomes` and `predicciones`."""
    for plural, singular in (("s", ""), ("es", ""), ("es", "is"), ("oes", "ao")):
        stem = word.removesuffix(plural) + singular
        if word.endswith(plural) and len(stem) > 3 and stem in _ROLE_WORDS - _FILLER | {"result", "resultado"}:
            return stem
    return None


def _known_words_in(word: str) -> tuple[str, ...]:
    """Return the known words that were run together to make this one, or none."""
    if word in _JOINABLE:
        return (word,)
    for cut in range(len(word) - 3, 0, -1):
        if word[:cut] in _JOINABLE and (rest := _known_words_in(word[cut:])):
            return (word[:cut], *rest)
    return ()


def _truth_hint(words: frozenset[str]) -> Hint:
    """Return how strongly the words suggest the true class.

    A word for a prediction or a score rules it out. Otherwise `actual_class`, `y_test` and `correct_label` are CLEAR;
    `actual_weather` (with an unknown word) and a bare `label` are FAIR; `passenger_class` and `status` are FAINT.
    """
    if words & (_PREDICTION | _SCORE):
        return Hint.NONE
    if words & _TRUTH:
        return Hint.CLEAR if words <= _TRUTH | _CLASS | _OUTCOME | _FILLER else Hint.FAIR
    if words == {"y", "test"} or (words & _CORRECT and words & _CLASS):
        return Hint.CLEAR
    if words & _CLASS and words <= _CLASS | _FILLER:
        return Hint.FAIR
    return Hint.FAINT if words & (_CLASS | _OUTCOME) else Hint.NONE


def _prediction_hint(words: frozenset[str]) -> Hint:
    """Return how strongly the words suggest a predicted class.

    A word such as `predicted` is CLEAR. A model's name is FAIR alone (`svm`, `model_a`) and FAINT beside unknown words
    (`car_model`), unless the name is at least a FAIR one for the true class.
    """
    if words & _PREDICTION:
        return Hint.CLEAR
    if not words & _MODEL or _truth_hint(words) >= Hint.FAIR:
        return Hint.NONE
    unknown_words = words - _MODEL - _CLASS - _OUTCOME - _FILLER
    return Hint.FAIR if all(len(word) == 1 for word in unknown_words) else Hint.FAINT


def _score_hint(words: frozenset[str]) -> Hint:
    """Return how strongly the words suggest a score. Over a column of numbers, `y_pred` and `svm` name one."""
    unknown_words = {word for word in words - _ROLE_WORDS - _MODEL - _OUTCOME if len(word) > 1}
    if words & (_SCORE | _PREDICTION):
        return Hint.FAINT if unknown_words else Hint.CLEAR
    if words & (_SHORT_SCORE | _MODEL):
        return Hint.FAINT if unknown_words else Hint.FAIR
    return Hint.NONE
