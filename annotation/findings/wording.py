"""The findings in sentences that a person could paste into a report."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta

from annotation.codebook.book import Option, Question
from annotation.findings.estimates import FEW_UNLABELLED, Difference, Estimate, Proportion
from annotation.posts.filters import FIELD_PREFIX
from annotation.words import counted

WHAT_IT_IS_OF = (
    "These figures are of this study's posts, as this team labels them. Posts that were found by keyword, "
    "or collected in any other way than at random, do not stand for a platform or for the public."
)
ONLY_COUNTS = (
    "This filter depends on labels, rounds or the model, so having been drawn can decide whether a post "
    "passes it. No estimate holds for such a set of posts."
)
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


@dataclass(frozen=True)
class Subject:
    """What is measured, and in which posts."""

    question: Question | None
    option: Option | None
    filter_in_words: str

    @property
    def predicate(self) -> str:
        if not (self.question and self.option):
            return "are xenophobic"
        answer = f"have the answer “{self.option.name}” to “{self.question.text}”"
        return f"are {self.question.when} and {answer}" if self.question.when else answer

    @property
    def title(self) -> str:
        return f"Posts with the answer “{self.option.name}”" if self.option else "Xenophobic posts"

    def posts(self, estimate: Estimate) -> str:
        posts = counted(estimate.posts, "post")
        if estimate.uncovered and estimate.share is not None:
            posts = f"the {posts} that the rounds cover"
        else:
            posts = f"the {posts}" if self.filter_in_words else f"this study's {posts}"
        return f"{posts} ({self.filter_in_words})" if self.filter_in_words else posts


def percent(share: float) -> str:
    return f"{share:.2%}" if 0.00005 < share < 0.001 or 0.999 < share < 0.99995 else f"{share:.1%}"


def between(interval: tuple[float, float]) -> str:
    return " to ".join(map(percent, interval))


def in_brief(estimate: Estimate | Proportion | None) -> str:
    if estimate is None or estimate.share is None or estimate.interval is None:
        return "too little to say"
    low, high = estimate.interval
    return percent(estimate.share) + f" ({between(estimate.interval)})" * (low != high)


def in_large_type(estimate: Estimate) -> tuple[str, str]:
    if estimate.share is None or estimate.interval is None:
        return "", ""
    if estimate.labelled == estimate.posts:
        return percent(estimate.share), "by count"
    kind = "of those settled; in all, from" if estimate.counted else "95% interval"
    return percent(estimate.share), f"{kind} {between(estimate.interval)}"


def range_name(estimates: Iterable[Estimate | Proportion]) -> str:
    """What the bars or the band of a figure show."""
    counts = {isinstance(estimate, Estimate) and estimate.counted for estimate in estimates}
    interval, extremes = "the 95% interval", "the least and the most that it can become"
    if len(counts) > 1:
        return f"{interval} or, for a count, its two extremes"
    return extremes if True in counts else interval


def points(difference: float) -> str:
    return f"{100 * difference:+.1f}".replace("-", "−")


def about(number: float, estimate: Estimate) -> str:
    """With no more digits than the interval can bear."""
    low, high = estimate.number_interval or (0, 0)
    return f"{round(round(number), min(2 - len(str(high - low)), 0)):,}"


def headline(estimate: Estimate, subject: Subject) -> str:
    posts, predicate = subject.posts(estimate), subject.predicate
    if not estimate.posts:
        return "No post passes this filter." if subject.filter_in_words else "The study has no posts yet."
    if estimate.share is None or not (estimate.interval and estimate.number_interval):
        sentence = f"There is too little to say how many of {posts} {predicate}."
        if not estimate.labelled:
            return f"{sentence} None of them is labelled yet."
        return (
            f"{sentence} Of the {estimate.labelled:,} with a label, {estimate.labelled_yes:,} {predicate}, "
            "but that is a plain count, and those posts do not stand for the others."
        )
    share = percent(estimate.share)
    if estimate.labelled == estimate.posts:
        count = f"{estimate.labelled_yes:,} of them. Each has a label, so this is a count."
        return f"{share} of {posts} {predicate}: {count}"
    if estimate.counted:
        return (
            f"Of {posts}, {estimate.labelled:,} are settled, and {share} of those {predicate}. "
            f"Whatever the others turn out to be, the share of all lies from {between(estimate.interval)}."
        )
    low, high = (about(number, estimate) for number in estimate.number_interval)
    return (
        f"An estimated {share} of {posts} {predicate} (95% interval {between(estimate.interval)}). "
        f"That is about {about(estimate.number or 0, estimate)} posts ({low} to {high}). "
        f"The estimate rests on the team's labels for {estimate.drawn:,} posts drawn at random."
    )


def uncovered(posts: int, imports: list[str]) -> str:
    sources = ", ".join(f"“{name}”" for name in imports[:3]) + " and other imports" * (len(imports) > 3)
    where = f", from {sources}" if imports else ""
    return f"No round has covered {counted(posts, 'more post')}{where}. The figures say nothing about them."


def unsettled(estimate: Estimate, subject: Subject) -> str:
    states = "skipped, in dispute or without an answer" if subject.option else "skipped, unsure or in dispute"
    if estimate.counted and estimate.unsettled > FEW_UNLABELLED * estimate.posts:
        return (
            f"The figure leaves out {counted(estimate.unsettled, 'post')}, being {states}. Such posts are "
            "seldom like the clear ones, so the share may move far once they are reviewed."
        )
    if not estimate.unsettled_range:
        return ""
    return (
        f"{counted(estimate.unsettled, 'post')} could not be counted, being {states}. Settling "
        f"{'it' if estimate.unsettled == 1 else 'them'} could move the estimate to anywhere from "
        f"{between(estimate.unsettled_range)}."
    )


def unanswered(posts: int) -> str:
    lacking = f"No answer is settled for {counted(posts, 'labelled post')}."
    return f"{lacking} They are taken to be like those with one, and the intervals are wider for it." * bool(
        posts
    )


def comparison(
    first: Estimate, second: Estimate, difference: Difference | None, phrases: list[str], subject: Subject
) -> str:
    if difference is None or first.share is None or second.share is None:
        lacking = [
            phrase for phrase, side in zip(phrases, (first, second), strict=True) if side.share is None
        ]
        return f"There is too little to say {' and '.join(lacking)}, so there is no difference to give."
    shares = (
        f"The share of posts that {subject.predicate} is {percent(first.share)} {phrases[0]} and "
        f"{percent(second.share)} {phrases[1]}: a difference of {points(difference.value)} points"
    )
    low, high = difference.interval
    left_out = " It leaves out posts that no round has covered." * bool(first.uncovered or second.uncovered)
    if first.counted and second.counted:
        extremes = f", or {points(low)} to {points(high)} once all are settled" * (low != high)
        return f"{shares}{extremes}. This is a count.{left_out}"
    verdict = (
        "The chance of the draw could explain it."
        if low <= 0 <= high
        else "That is more than the chance of the draw would explain."
    )
    return f"{shares} (95% interval {points(low)} to {points(high)}). {verdict}{left_out}"


def grouping_name(by: str) -> str:
    return by.removeprefix(FIELD_PREFIX)


def day(when: date) -> str:
    return f"{when.day} {MONTHS[when.month - 1]} {when.year}"


def start_of(value: str) -> date:
    """Of a week or a month."""
    return date.fromisoformat((value + "-01")[:10])


def name_of(value: str, by: str) -> str:
    if not value:
        return "No date" if by in ("week", "month") else "Not given"
    if by == "month":
        return day(start_of(value)).removeprefix("1 ")
    return f"Week of {day(start_of(value))}" if by == "week" else value


def span(first: str, last: str, period: str) -> str:
    if period == "week":
        return f"{day(start_of(first))} to {day(start_of(last) + timedelta(days=6))}"
    start, end = (name_of(value, period) for value in (first, last))
    return end if start == end else f"{start.removesuffix(end[3:])} to {end}"
