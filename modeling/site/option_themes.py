"""Options of the codebook as themes of the model, which learns each from the posts that were given it."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import QuerySet

from annotation.codebook.book import Answers, Option, Question
from annotation.codebook.stored import codebook_of
from annotation.models import Post, Study
from modeling.site.models import Setup

# With fewer, a fold would have too few to measure the theme on.
FEWEST_POSTS = 20


@dataclass(frozen=True)
class OptionTheme:
    question: Question
    option: Option

    @property
    def name(self) -> str:
        return f"{self.question.name}: {self.option.name}"

    @property
    def ids(self) -> list[int]:
        """As `Setup.option_themes` holds it, so that renaming changes nothing."""
        return [self.question.id, self.option.id]

    def shown_by(self, label: str, answers: Answers) -> bool | None:
        """None while the post has no settled answer. One that is not asked the question does not show it."""
        if not self.question.follows(label):
            return False
        answer = answers.get(self.question.key)
        return None if answer is None else self.option in self.question.chosen(answer)


def possible_themes(study: Study) -> list[OptionTheme]:
    return [OptionTheme(asked, option) for asked in codebook_of(study).in_use for option in asked.offered]


def chosen_themes(setup: Setup) -> list[OptionTheme]:
    """An option that was retired, or merged into another, is no theme any more."""
    return [theme for theme in possible_themes(setup.study) if theme.ids in setup.option_themes]


def answered(study: Study) -> QuerySet[Post]:
    return Post.objects.for_training(study).exclude(answers={})


def posts_by_theme(study: Study) -> dict[OptionTheme, int]:
    """How many posts are settled with each option."""
    themes = possible_themes(study)
    questions = {theme.question.key: theme.question for theme in themes}
    counts = Counter(
        (key, option.id)
        for answers in (answered(study).values_list("answers", flat=True).iterator() if themes else ())
        for key in answers.keys() & questions.keys()
        for option in questions[key].chosen(answers[key])
    )
    return {theme: counts[theme.question.key, theme.option.id] for theme in themes}


def examples_of_options(setup: Setup) -> dict[str, dict[int, bool]]:
    """For each chosen theme's name, whether each labelled post shows it."""
    posts = Post.objects.for_training(setup.study).values_list("id", "label", "answers")
    return {
        theme.name: {
            post_id: shown
            for post_id, label, answers in posts
            if (shown := theme.shown_by(label, answers)) is not None
        }
        for theme in chosen_themes(setup)
    }
