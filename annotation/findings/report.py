"""The findings as one HTML file that needs nothing else, with how they were reached."""

from collections import Counter
from datetime import date
from typing import Any

import numpy as np
from django.db.models import Count
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.text import get_text_list

from annotation.agreement.report import agreement_of
from annotation.findings import wording
from annotation.findings.evidence import Evidence
from annotation.findings.figures import figures_of
from annotation.findings.results import Findings
from annotation.findings.survey import Sample
from annotation.models import NO_GROUP, NO_OPINION, Label, Post, Round, Status
from annotation.posts.filters import PostFilter
from annotation.posts.model_card import model_card
from annotation.words import counted

PICKED_AS = {
    Round.Strategy.UNCERTAIN.value: "those that it was least sure about",
    Round.Strategy.LIKELY.value: "the most likely to be xenophobic",
    Round.Strategy.NOVEL.value: "the least like those labelled before",
}


def shown(findings: Findings, *, with_text: bool) -> dict[str, Any]:
    """What the page and the report both need."""
    figures, reading = figures_of(findings), findings.reading
    traits = {"themes": reading.themes, "patterns": reading.patterns} if reading else {}
    quoted_ids = reading.example_ids if reading and with_text else ()
    posts = Post.objects.filter(erased=False).only("text").in_bulk(quoted_ids)
    return {
        "findings": findings,
        "figures": figures,
        "what_it_is_of": wording.WHAT_IT_IS_OF,
        "by_name": wording.grouping_name(findings.asked.by),
        "comparisons": [
            (found, figures[f"comparison-{number}"]) for number, found in enumerate(findings.comparisons, 1)
        ],
        "readings": [
            (
                figures[key],
                [(trait, [posts[id_] for id_ in trait.example_ids if id_ in posts]) for trait in some],
            )
            for key, some in traits.items()
            if some
        ],
    }


def report_of(findings: Findings, *, with_text: bool) -> str:
    evidence, study = findings.evidence, findings.study
    hidden = evidence.census.ids[~evidence.shown].tolist()
    question = findings.asked.question if findings.options else None
    card = model_card(study)
    context = {
        "study": study,
        "today": timezone.localdate(),
        "with_text": with_text,
        "about_posts": about_posts(evidence),
        "about_labels": about_labels(evidence),
        "rounds": [
            about_round(evidence, *pair)
            for pair in zip(evidence.rounds, evidence.samples, strict=True)
            if len(pair[1].posts)
        ],
        "sampled": bool(evidence.survey.parts) and not findings.whole.counted,
        "agreement": agreement_of(study, without=hidden),
        "question_agreement": question and agreement_of(study, question.name, hidden),
        "card": card,
    }
    return render_to_string("findings/report.html", shown(findings, with_text=with_text) | context)


def about_posts(evidence: Evidence) -> str:
    census, study = evidence.census, evidence.study
    imports = study.imports.filter(undone_at=None, last_post_id__gt=0).count()
    sentences = [f"The study holds {counted(len(census), 'post')}"]
    if (days := census.days[census.days > 0]).size:
        first, last = (wording.day(date.fromordinal(day)) for day in (days.min(), days.max()))
        undated = f" ({len(census) - len(days):,} have no date)" * (len(days) < len(census))
        sentences[0] += f", dated from {first} to {last}{undated}"
    sentences[0] += "."
    if imports and (searches := list(study.collections.values_list("name", flat=True)[:10])):
        sentences.append(f"Some or all were found by keyword, in the collections {quoted(searches)}.")
    if copies := np.count_nonzero(census.units != np.arange(len(census))):
        sentences.append(
            f"{copies:,} are near-copies of another post, such as retweets. Such a post is labelled once, "
            "and counted as often as it occurs."
        )
    if gone := int((~evidence.survey.counted).sum()):
        sentences.append(f"The figures leave out {counted(gone, 'post')} erased before being labelled.")
    return " ".join(sentences)


def about_labels(evidence: Evidence) -> str:
    study = evidence.study
    given = Label.objects.of(study).filter(gold=False).exclude(value__in=NO_OPINION)
    groups = Counter(study.members.filter(id__in=given.values("rater")).values_list("group", flat=True))
    posts = Post.objects.of(study).filter(status__in=[Status.FINAL, Status.PROVISIONAL, Status.DISPUTED])
    states = Counter(dict(posts.values_list("status").annotate(Count("id"))))
    sentences = [f"The team has labelled {counted(states.total(), 'post')}."]
    if groups:
        named = [f"{count} in “{group}”" for group, count in groups.most_common(10) if group != NO_GROUP]
        who = f"{counted(groups.total(), 'rater')}" + f" ({', '.join(named)})" * bool(named)
        rated = given.values("post").distinct().count()
        sentences.append(f"For {rated:,} of them, the labels are from {who}.")
    if from_files := posts.exclude(imported_label="").count():
        sentences.append(f"{from_files:,} got their label from a file that does not say who gave it.")
    versions = sorted(filter(None, given.values_list("guidelines_version", flat=True).distinct()))
    if versions:
        listed = get_text_list([str(version) for version in versions], "and")
        noun = "versions" if len(versions) > 1 else "version"
        sentences.append(f"The raters followed {noun} {listed} of the study's written guidelines.")
        early = given.filter(model_visible=True).count()
        sentences.append(
            f"{counted(early, 'label')} came after the rater had seen another opinion; the rest were blind."
            if early
            else "They gave every label blind to the model and to each other."
        )
    if decided := posts.filter(reviewed=True).count():
        sentences.append(f"A reviewer decided {decided:,}, and that decision is the label.")
    if states[Status.PROVISIONAL]:
        sentences.append(
            f"{states[Status.PROVISIONAL]:,} count as xenophobic while they wait for a reviewer."
        )
    if states[Status.DISPUTED]:
        sentences.append(f"{states[Status.DISPUTED]:,} are still in dispute.")
    return " ".join(sentences)


def about_round(evidence: Evidence, entry: Round, sample: Sample) -> dict[str, Any]:
    chances = sample.probabilities[np.isfinite(sample.probabilities)]
    ways = []
    if entry.pool_size is None:
        ways.append(f"{entry.get_strategy_display()}; the probabilities were not recorded")
    elif picked := len(sample.posts) - len(chances):
        ways.append(f"{picked:,} picked by the model as {PICKED_AS[entry.strategy]}")
    if len(chances):
        ends = dict.fromkeys(f"{chance:.2g}" for chance in (chances.min(), chances.max()))
        guided = f", guided by version {entry.model_version} of the model" * bool(
            sample.guided and entry.model_version
        )
        spread = f", spread over each {wording.grouping_name(entry.spread)}" * bool(entry.spread)
        ways.append(f"{len(chances):,} drawn at random{guided}{spread} (probability {' to '.join(ends)})")
    if in_words := PostFilter.from_options(entry.post_filter).describe(evidence.study):
        ways.append(f"only posts {in_words}")
    return {
        "round": entry,
        "how": "; ".join(ways),
        "posts": len(sample.posts),
        "labelled": int(evidence.survey.known[sample.posts].sum()),
        "used": any(part.number == entry.number for part in evidence.survey.parts),
    }


def quoted(names: list[str]) -> str:
    return str(get_text_list([f"“{name}”" for name in names], "and"))
