"""What one cell of a roster holds: a login, a column's heading, or something else."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property

from evaluator.contest.records import LOGIN_PATTERN

LIKE_A_HEADING = "looks like a heading"

_WRAPPING = " \t\"'`*=<>()\u2018\u2019\u201c\u201d"
_MARKED = re.compile(
    rf"(?:@|github:)({LOGIN_PATTERN})"
    rf"|(?:\[[^\]]*\]\()?(?:https?://)?(?:www\.)?github\.com/({LOGIN_PATTERN})/?(?:[?#]\S*)?",
    re.IGNORECASE | re.ASCII,
)
_LOGIN_WORD = "(?:user ?name|user|log ?in|handle|account)s?"
# From the surest sign of the logins' column to the weakest.
_HEADINGS = [
    re.compile(rf"(?:.* )?(?:git ?hub|gh)(?: s)? ?{_LOGIN_WORD}(?: .*)?"),
    re.compile(r"(?:student |your )?git ?hub(?: ?(?:name|profile|url|link|page)s?)*"),
    re.compile(r"git ?hub ?ids?"),
    re.compile(rf"(?:student |your )?{_LOGIN_WORD}(?: names?)?(?: on)?(?: github)?"),
]
# Nearly every word is somebody's login, so these must be marked with @ to count as one.
_DOUBTS = {
    LIKE_A_HEADING: (
        r"(?:(?:first|last|full|given|family|sur|nick|user|student)[-_ ]?)?(?:name|id)s?|e-?mails?"
        r"|(?:student|entrant|participant|member|team|group|section|profile|column|sheet)s?[0-9]?"
        r"|roster|class|course|people|list|title|notes?|total"
    ),
    "looks like a gap": r"none|null|nan?|tb[ad]|todo|unknown|missing|pending|yes|no|x|[-_]+",
    "looks like a number, a date or a truth value": (
        r"[0-9-]+|true|false|(?:[0-9]+-)?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
        r"(?:-[0-9]+|(?<=-...))"
    ),
}


@dataclass(frozen=True)
class Cell:
    line: int
    text: str

    @classmethod
    def clean(cls, line: int, raw: str) -> "Cell":
        """Without the quotes, odd spaces and invisible characters that editors add."""
        if not raw.isascii():
            visible = (it for it in raw if unicodedata.category(it) != "Cf")
            raw = unicodedata.normalize("NFKC", "".join(visible))
        return cls(line, " ".join(raw.split()).strip(_WRAPPING))

    def words(self) -> list["Cell"]:
        return [Cell.clean(self.line, word) for word in self.text.split()]

    @cached_property
    def marked(self) -> str | None:
        """The login, if it is written so that it can be nothing else."""
        found = _MARKED.fullmatch(self.text)
        return found and (found[1] or found[2])

    @cached_property
    def heading(self) -> int | None:
        """If this names the column of logins, how surely: 0 is the surest."""
        if self.marked or "@" in self.text or len(self.text) > 200:
            return None
        words = " ".join(re.findall("[a-z0-9]+", self.text.lower()))
        if self.is_word and (words.count(" ") > 2 or re.search("[0-9]", words)):
            return None
        return next((n for n, it in enumerate(_HEADINGS) if it.fullmatch(words)), None)

    @cached_property
    def doubt(self) -> str | None:
        """Why a word that could be a login probably is none."""
        if self.heading is not None:
            return LIKE_A_HEADING
        return next(
            (why for why, it in _DOUBTS.items() if re.fullmatch(it, self.text.lower())), None
        )

    @property
    def is_word(self) -> bool:
        return re.fullmatch(LOGIN_PATTERN, self.text) is not None

    @property
    def login(self) -> str | None:
        return self.marked or (self.text if self.is_word and not self.doubt else None)

    @property
    def is_like_a_name(self) -> bool:
        return self.text.isalpha() and self.text.istitle()
