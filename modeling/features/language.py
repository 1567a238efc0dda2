"""Say when a post has nothing that an English model can judge."""

from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier

NO_TEXT = "The post has no words to judge."
NOT_ENGLISH = "The post does not seem to be in English."


def why_unusable(text: str) -> str:
    """The reason, or "" for a usable plain text."""
    if not any(map(str.isalpha, text)):
        return NO_TEXT
    ranking = dict(_identifier().rank(text.lower()))
    if len(text) > 20 and ranking["en"] < 0.001 and max(ranking.values()) > 0.7:
        return NOT_ENGLISH
    return ""


@cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
