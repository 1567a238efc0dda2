"""What an admin can choose about a model. Standard library only."""

from dataclasses import dataclass, field

XENOPHOBIC = "xenophobic"
NON_XENOPHOBIC = "non-xenophobic"
LABELS = (NON_XENOPHOBIC, XENOPHOBIC)

RECIPES = {
    "compact": "At most 200 short patterns of phrases, themes and tone, with fitted weights.",
    "paper": "The published method: 37 INTER features and PBC4cip, with thousands of long patterns.",
}
DEFAULT_RECIPE = "compact"

MIN_LABELS_PER_CLASS = 5
MIN_THEME_EXAMPLES = 3
MAX_THEME_EXAMPLES = 2000
MAX_ADDED_PHRASES = 100
# The teacher reads no more unlabelled posts than this, so that a retrain does not grow with the corpus.
MAX_UNLABELLED = 8000


@dataclass(frozen=True)
class Settings:
    """Themes and counterexamples apply to the compact recipe only."""

    recipe: str = DEFAULT_RECIPE
    seed: int = 0
    themes: dict[str, list[str]] = field(default_factory=dict)  # example sentences, by the theme's name
    added_phrases: list[str] = field(default_factory=list)
    banned_phrases: list[str] = field(default_factory=list)
    banned_patterns: list[str] = field(default_factory=list)  # values of ModelPattern.key
    counterexamples: bool = True
    reader: str = "english"  # a trained model records the reader of the features that it was given

    def __post_init__(self) -> None:
        if self.recipe not in RECIPES:
            raise ValueError(f"There is no recipe “{self.recipe}”. Choose {' or '.join(RECIPES)}.")
        for name, sentences in self.themes.items():
            if len({sentence.strip() for sentence in sentences} - {""}) < MIN_THEME_EXAMPLES:
                raise ValueError(
                    f"The theme “{name}” needs at least {MIN_THEME_EXAMPLES} different example sentences."
                )
        if sum(map(len, self.themes.values())) > MAX_THEME_EXAMPLES:
            raise ValueError(f"Themes can have at most {MAX_THEME_EXAMPLES:,} example sentences in all.")
        if len(self.added_phrases) > MAX_ADDED_PHRASES:
            raise ValueError(f"At most {MAX_ADDED_PHRASES} phrases can be added.")
