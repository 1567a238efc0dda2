"""What is asked of the running site, and by whom."""

from django.urls import reverse

from annotation.labelling.history import FILTERS
from annotation.models import Member, Status, Study, Verdict
from annotation.review.queues import QUEUES
from benchmarks.scale.study import FIRST_SOURCE_ID
from tests.support.routes import addresses
from xenoweb.demo.study import account

EXPERT_ROUTES = ("label", "my-labels", "api-labels", "api-queue")
# A download is as long as its file. The export is timed as a command.
DOWNLOADS = ("api-export",)
FINDINGS = {
    "by week, before and after": "period=week&event=2025-01-01",
    "two places": "by=place&first=north&second=south",
    "a field with many values": "by=thread",
    "one place": "field.place=north",
    "one year": "since=2024-01-01&until=2024-12-31",
    "a word": "q=border",
    "the report": "download=report.html",
}


def pages_of(study: Study, arguments: dict[str, object]) -> dict[str, tuple[Member, str]]:
    """Who opens which address: every route, then the filters that make a route work hardest."""
    admin, expert = account(study, "demo-admin"), account(study, "demo-expert1")
    routes = addresses(arguments)
    pages = {
        name: (expert if name in EXPERT_ROUTES else admin, address)
        for name, address in routes.items()
        if name not in DOWNLOADS
    }
    pages["api-measuring"] = (admin, f"{routes['api-measuring']}?margin=0.5")
    for name, query in searches(study, expert).items():
        pages[f"search, {name}"] = (admin, f"{routes['posts']}?{query}")
    for name, query in FINDINGS.items():
        pages[f"findings, {name}"] = (admin, f"{routes['findings']}?{query}")
    pages["measuring-round, each month"] = (admin, f"{routes['measuring-round']}?by=month")
    for show in filter(None, FILTERS):
        pages[f"my-labels, {show}"] = (expert, f"{routes['my-labels']}?show={show}")
    for route in ("review-queue", "review-cards", "api-review"):
        del pages[route]
        for queue in QUEUES:
            pages[f"{route}, {queue}"] = (admin, reverse(route, args=[study.id, queue]))
    return pages


def searches(study: Study, expert: Member) -> dict[str, str]:
    """Those that find little are the slow ones, because nothing lets them stop early."""
    return {
        "common word": "q=the",
        "rare word": "q=mississippi",
        "several words": "q=illegal+aliens+wall",
        "accents": "q=migración",
        "absent word": "q=xenoglossy",
        "absent phrase": "q=%22the+and+that%22",
        "absent emoji": "q=🦤",
        "two letters": "q=qz",
        "id": f"q={FIRST_SOURCE_ID + 5000}",
        "word and state": "q=border&status=disputed",
        **{status: f"status={status}" for status in Status.values},
        **{label: f"label={label}" for label in Verdict.values},
        "expert": f"expert={expert.id}",
        "batch": f"batch={study.batches.count()}",
        "pattern": "pattern=1",
        "absent pattern": "pattern=99999",
        "a month": "since=2024-03-01&until=2024-03-31",
        "a year and a rare word": "since=2024-01-01&until=2024-12-31&q=mississippi",
        "absent language": "language=es",
        "platform": "platform=reddit",
        "import": f"import_id={study.imports.earliest('id').id}",
        "round": f"round={study.rounds.count()}",
        "common field": "field.place=north",
        "rare field": "field.thread=t77",
        "note": "note=on",
        "high scores": "min_score=0.9",
        "nearly all scores": "max_score=0.9",
        **{f"{sort} first": f"sort={sort}" for sort in ("newest", "highest")},
        **{f"a word, {sort} first": f"q=border&sort={sort}" for sort in ("oldest", "lowest")},
        "xenophobic, newest first": "label=xenophobic&sort=newest",
        "page 100": "page=100",
    }
