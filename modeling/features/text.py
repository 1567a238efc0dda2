"""Turn a post into plain text, remembering where each character came from."""

import html
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

from ftfy import fix_encoding

from modeling.features.hashtags import spell_out, split_at_capitals
from modeling.features.slang import SLANG

# Some exports escape twice: &amp;amp;.
_ENTITY = re.compile(r"&(?:amp;)?(?:[a-zA-Z]{2,8}|#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6});")
# Text that was once read in the wrong encoding: "â€™" for an apostrophe.
_MAYBE_GARBLED = re.compile(r"[\x80-\x9fÂÃâïð][^\x00-\x7f]*")
_UNUSUAL_CHARACTER = re.compile(r"[^\n -~][\u0300-\u036f]*|[a-zA-Z][\u0300-\u036f]+")
_LINK = re.compile(r"(?:https?://|\bwww\.|\bpic\.twitter\.com/|\bt\.co/|\bbit\.ly/)\S+", re.IGNORECASE)
# A Mastodon mention names its server too: @name@example.org.
_MENTION = re.compile(r"(?:\bRT:? +)?(?<!\w)@\w+(?:@[\w-]+(?:\.[\w-]+)+)?:?|^RT\b:?")
_HASHTAG = re.compile(r"#\d*[^\W\d]\w*")
_SLANG = re.compile(
    r"(?<![\w'./&-])(?:{})(?![\w'/&-]|\.\w)".format("|".join(map(re.escape, SLANG))),
    re.IGNORECASE,
)
_SHOUTED_WORD = re.compile(r"\b[A-ZÀ-ÖØ-Þ]{4,}\b")
# Punctuation that joins words, or that piles up, which the tokenizer would keep inside a word or crawl over.
_GLUE = re.compile(r"[^\w\s]{4,}|[*_|~^=+<>\\\[\]{}]+|(?<=[a-z]{2})[.,!?;:\"()]+(?=[a-zA-Z]{2})")
# The tokenizer takes quadratic time on a long stretch without a space.
_ENDLESS_WORD = re.compile(r"\S{100}")
_SPACES = re.compile(r"\s{2,}")
_MARGIN = re.compile(r"\A\s|\s\Z")
_PLAIN_PUNCTUATION = {"‘": "'", "’": "'", "ʼ": "'", "´": "'", "“": '"', "”": '"', "–": " - ", "—": " - "}
# In capitals these are a party, a province and the like.
_ABBREVIATIONS = {"R", "BC", "RN", "AF"}


@dataclass(frozen=True)
class PlainText:
    text: str
    language: str
    starts: list[int]  # for each character, where it begins in the original
    ends: list[int]
    hashtags: int
    has_link: bool

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        return self.starts[start], self.ends[end - 1]


class _Rewriter:
    def __init__(self, text: str) -> None:
        self.text = text
        self.starts = list(range(len(text)))
        self.ends = list(range(1, len(text) + 1))

    def replace(self, pattern: re.Pattern[str], replacement: Callable[[str], str]) -> int:
        """Rewrite every match, and count them. New text points at the whole of what it replaced."""
        matches = list(pattern.finditer(self.text))
        if not matches:
            return 0
        pieces: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        position = 0
        for match in matches:
            new = replacement(match.group())
            if new == match.group():
                continue
            pieces += [self.text[position : match.start()], new]
            starts += self.starts[position : match.start()] + [self.starts[match.start()]] * len(new)
            ends += self.ends[position : match.start()] + [self.ends[match.end() - 1]] * len(new)
            position = match.end()
        self.text = "".join(pieces) + self.text[position:]
        self.starts = starts + self.starts[position:]
        self.ends = ends + self.ends[position:]
        return len(matches)


def bare_text(post: str) -> str:
    """As plain as a post can be made before its language is known."""
    rewriter, _ = _without_clutter(post)
    return _HASHTAG.sub(lambda tag: " " + split_at_capitals(tag.group()), rewriter.text)


def plain_text(post: str, language: str = "en") -> PlainText:
    """Remove links, mentions, retweet marks and unknown characters; spell out slang and hashtags."""
    rewriter, links = _without_clutter(post)
    hashtags = rewriter.replace(_HASHTAG, lambda tag: " " + spell_out(tag, language))
    if language == "en":
        rewriter.replace(_SLANG, _expand_slang)
    # The tagger takes a word in capitals for a name, and would leave "ILLEGALS" without its lemma.
    rewriter.replace(_SHOUTED_WORD, str.lower)
    rewriter.replace(_GLUE, lambda marks: marks[0] + " " if marks[0] in ".,!?;:" else " ")
    rewriter.replace(_ENDLESS_WORD, lambda stretch: stretch + " ")
    rewriter.replace(_SPACES, lambda spaces: "\n" if "\n" in spaces else " ")
    rewriter.replace(_MARGIN, lambda _: "")
    return PlainText(rewriter.text, language, rewriter.starts, rewriter.ends, hashtags, has_link=links > 0)


def _without_clutter(post: str) -> tuple[_Rewriter, int]:
    """Also gives the number of links."""
    rewriter = _Rewriter(post)
    rewriter.replace(_ENTITY, lambda entity: html.unescape(html.unescape(entity)))
    rewriter.replace(_MAYBE_GARBLED, fix_encoding)
    rewriter.replace(_UNUSUAL_CHARACTER, _plain_character)
    links = rewriter.replace(_LINK, lambda _: " ")
    rewriter.replace(_MENTION, lambda _: " ")
    return rewriter, links


def _plain_character(character: str) -> str:
    if character in _PLAIN_PUNCTUATION:
        return _PLAIN_PUNCTUATION[character]
    category = unicodedata.category(character[0])
    # Invisible characters inside a word must not split it.
    if category == "Cf" or "\ufe00" <= character[0] <= "\ufe0f":
        return ""
    if category[0] in "LMNP" or category == "Sc":
        plain = unicodedata.normalize("NFKC", character)
        # A few signs stand for a whole phrase, and would multiply the text's length.
        return plain if len(plain) <= 3 else character
    return " "


def _expand_slang(word: str) -> str:
    return word if word in _ABBREVIATIONS else SLANG.get(word.lower(), word)
