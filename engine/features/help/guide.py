"""Load the pages of the window's user guide, one Markdown file for each topic and language, and search them."""

import re
import unicodedata
from dataclasses import dataclass

import resources
from engine.base.language import current_language
from engine.base.text import Text
from engine.base.version import VERSION
from engine.features.help.glossary import metrics_glossary
from engine.workflow.examples import EXAMPLES

TOPICS = (
    *("first-steps", "laboratory", "credit", "teaching"),
    *("files", "columns", "rows-and-cases", "costs", "cutoff", "compare", "curves"),
    *("groups", "trees", "fields", "reports", "keyboard", "glossary", "about"),
)
PICTURE_PIXELS = (540, 250)
_PICTURE = re.compile(r"!\[.*?\]\((.*?)\)")


@dataclass(frozen=True)
class Page:
    """A page of the guide is Markdown whose first line is its title."""

    topic: str
    markdown: str

    @property
    def title(self) -> str:
        return self.markdown.partition("\n")[0].removeprefix("# ")

    @property
    def pictures(self) -> list[str]:
        """Return the names of the page's pictures, which `pictures.py` draws."""
        return _PICTURE.findall(self.markdown)


def guide_pages() -> list[Page]:
    """Read every page, and add the metrics to the glossary and the credits to the last page."""
    folder = resources.FOLDER / "help" / current_language()
    endings = {"glossary": metrics_glossary(), "about": _credits_and_version()}
    return [
        Page(topic, f"{(folder / f'{topic}.md').read_text(encoding='utf-8')}\n{endings.get(topic, '')}")
        for topic in TOPICS
    ]


def matches(query: str, text: str) -> list[tuple[int, int]]:
    """Return the (start, end) of each match to highlight, ignoring case and accents.

    There are none unless the text has every word of the query. If it has them as a phrase, only the phrase matches.
    """
    text = _plain(text)
    words = _plain(unicodedata.normalize("NFC", query)).split()
    if not all(word in text for word in words):
        return []
    phrase = " ".join(words)
    # As a phrase where it can be, so that "ponto de corte" does not light up every "de".
    wanted = [phrase] if phrase and phrase in text else words
    return sorted({found.span() for word in wanted for found in re.finditer(re.escape(word), text)})


def _plain(text: str) -> str:
    """Drop case and accents letter for letter, so that a place in the result is a place in the text."""
    return "".join(unicodedata.normalize("NFD", letter.lower())[0] for letter in text)


def _credits_and_version() -> str:
    credits = [f"- **{example.title}.** {example.credit}" for example in EXAMPLES]
    return "\n".join((*credits, "", f"## {Text('Version')}", "", f"Gabarito {VERSION}"))
