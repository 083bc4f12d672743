"""Each field's own words. Messages are written in general terms, and reworded after they are translated."""

import re
from functools import cache, partial
from typing import Literal

Field = Literal["general", "laboratory", "credit"]
Vocabulary = Literal[Field, "agreement"]  # agreement: a laboratory's, when the comparator is no gold standard
Terms = tuple[tuple[str, str], ...]  # (pattern of whole words, replacement), applied in order

_LABORATORY: dict[str, Terms] = {
    "en": (
        (r"^sensitivity \(recall\)$", "sensitivity"),
        (r"^negative predictive value$", "NPV"),
        ("precision", "PPV"),
        ("recall", "sensitivity"),
    ),
    "pt_BR": (
        (r"^sensibilidade \(revocação\)$", "sensibilidade"),
        (r"^valor preditivo negativo$", "VPN"),
        (r"precisão (médi|mínim)a", r"precisão \1o"),
        (r"(d|n|pel|)a precisão", r"\1o precisão"),
        ("uma precisão", "um precisão"),
        ("precisão", "VPP"),
        ("revocação", "sensibilidade"),
    ),
}
_AGREEMENT: dict[str, Terms] = {
    "en": (
        ("^sensitivity$", "positive percent agreement"),
        ("^specificity$", "negative percent agreement"),
        ("^accuracy$", "overall percent agreement"),
        ("a sensitivity", "a positive agreement"),
        ("sensitivity", "positive agreement"),
        ("specificity", "negative agreement"),
        ("balanced accuracy", "mean agreement"),
        ("accuracy", "overall agreement"),
        ("error rate", "disagreement"),
        ("true class", "comparator"),
        (r"^true \\ predicted$", r"comparator \\ Test"),
    ),
    "pt_BR": (
        ("^sensibilidade$", "concordância percentual positiva"),
        ("^especificidade$", "concordância percentual negativa"),
        ("^acurácia$", "concordância percentual geral"),
        ("sensibilidade", "concordância positiva"),
        ("especificidade", "concordância negativa"),
        ("acurácia balanceada", "concordância média"),
        ("acurácia", "concordância geral"),
        ("taxa de erro", "discordância"),
        (r"^real \\ prevista$", r"comparador \\ Teste"),
        ("^classe real$", "comparador"),
        ("classe real", "classe do comparador"),
    ),
}
_CREDIT: dict[str, Terms] = {
    "en": (
        ("a flag", "a refusal"),
        ("flagg(ed|ing)", r"refus\1"),
        ("flag(s?)", r"refuse\1"),
        ("(?<!laboratory: )markers", "variables"),
        ("left alone", "approved"),
        ("leaves alone", "approves"),
    ),
    "pt_BR": (
        ("escore(s?)", r"score\1"),
        ("sinalizaç(ão|ões)", "recusa"),
        (r"sinaliz(\w+)", r"recus\1"),
        (r"caso(s?) não detectados?", r"mau\1 aprovado\1"),
        ("alarme falso", "bom recusado"),
        ("alarmes falsos", "bons recusados"),
        (r"os (\S+) marcadores", r"as \1 variáveis"),
    ),
}
_TERMS: dict[Vocabulary, tuple[dict[str, Terms], ...]] = {
    "general": (),
    "laboratory": (_LABORATORY,),
    "agreement": (_LABORATORY, _AGREEMENT),
    "credit": (_CREDIT,),
}
# Neither part of a longer word or an option's name, nor a placeholder's.
_WHOLE_WORDS = r"(?<![\w{{-])(?:{})(?![\w-])(?![^{{]*}})"

_current: Vocabulary = "general"


def current_vocabulary() -> Vocabulary:
    return _current


def set_vocabulary(vocabulary: Vocabulary) -> None:
    global _current
    _current = vocabulary


@cache
def reworded(message: str, language: str, vocabulary: Vocabulary) -> str:
    """A message's own words only: its values, which may be the user's text, are filled in afterwards."""
    for terms in _TERMS[vocabulary]:
        for pattern, replacement in terms[language]:
            message = re.sub(_WHOLE_WORDS.format(pattern), partial(_in_its_case, replacement), message, flags=re.I)
    return message


def _in_its_case(replacement: str, found: re.Match[str]) -> str:
    words = found.expand(replacement)
    return words[0].upper() + words[1:] if found.group()[0].isupper() else words
