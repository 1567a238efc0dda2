"""The figures in a sentence."""

from annotation.agreement.groups import Figures
from annotation.agreement.rates import Gap
from annotation.templatetags.design import percent
from annotation.words import counted

# Krippendorff's own thresholds.
RELIABLE = 0.8
TENTATIVE = 0.667
FEW_POSTS = 30
RARE_SHARE = 0.2


def explain(figures: Figures, interval: tuple[float, float] | None) -> str:
    if figures.observed is None:
        return "No post has independent answers from two people yet, so agreement cannot be measured."
    posts = counted(figures.posts, "shared post")
    if figures.alpha is None:
        return f"Everyone gave the same one answer on the {posts}, so agreement cannot be told from chance."
    sentences = [f"On {posts}, two people gave the same answer {percent(figures.observed)} of the time."]
    alpha = f"Allowing for chance, alpha is {figures.alpha:.2f}"
    if interval is None:
        return f"{sentences[0]} {alpha}, but with so few posts this is only a rough guide."
    sentences.append(f"{alpha} (95% interval {interval[0]:.2f} to {interval[1]:.2f}): {verdict(*interval)}.")
    if figures.alpha < RELIABLE and figures.prevalence and figures.prevalence < RARE_SHARE:
        sentences.append(
            f"Only {percent(figures.prevalence)} of the labels are xenophobic, and a rare label lowers alpha."
        )
    return " ".join(sentences)


def verdict(low: float, high: float) -> str:
    """Claims only what holds over the whole interval."""
    if low >= RELIABLE:
        return "the answers are reliable"
    if low >= TENTATIVE:
        return "enough for tentative conclusions"
    if high >= TENTATIVE:
        return "more shared posts are needed to say whether one person's answer can be relied on"
    if low > 0:
        return "too low to rely on one person's answer"
    return "no clear sign of more than chance"


def explain_gap(gap: Gap | None) -> str:
    if gap is None:
        return ""
    high, low = gap.shares
    how = f"{high / low:.1f} times as often as" if low and high / low >= 1.5 else "more often than"
    return (
        f"On the {gap.posts:,} posts that both labelled, “{gap.higher}” answered “{gap.option}” {how} "
        f"“{gap.lower}”: {percent(high)} against {percent(low)}."
    )
