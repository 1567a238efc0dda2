"""The figures in a sentence."""

from annotation.agreement.groups import Figures
from annotation.templatetags.design import percent

# Krippendorff's own thresholds.
RELIABLE = 0.8
TENTATIVE = 0.667
FEW_POSTS = 30
RARE_SHARE = 0.2


def explain(figures: Figures) -> str:
    if figures.observed is None:
        return "No post has independent labels from two people yet, so agreement cannot be measured."
    posts = f"{figures.posts:,} shared post{'' if figures.posts == 1 else 's'}"
    if figures.alpha is None:
        return f"Everyone gave the same one answer on the {posts}, so agreement cannot be told from chance."
    sentences = [
        f"On {posts}, two people gave the same answer {percent(figures.observed)} of the time.",
        f"Allowing for chance, alpha is {figures.alpha:.2f}: {verdict(figures.alpha)}.",
    ]
    if figures.posts < FEW_POSTS:
        sentences.append("With so few posts this is only a rough guide.")
    elif figures.alpha < RELIABLE and figures.prevalence and figures.prevalence < RARE_SHARE:
        sentences.append(
            f"Only {percent(figures.prevalence)} of the labels are xenophobic, and a rare label lowers alpha."
        )
    return " ".join(sentences)


def verdict(alpha: float) -> str:
    if alpha >= RELIABLE:
        return "the labels are reliable"
    if alpha >= TENTATIVE:
        return "enough for tentative conclusions"
    if alpha > 0:
        return "too low to rely on one person's label"
    return "no better than chance"
