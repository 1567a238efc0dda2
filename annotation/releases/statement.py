"""The data statement, with the elements of Data Statements version 3."""

from collections import Counter
from typing import Any

from django.template.loader import render_to_string

from annotation.models import NON_XENOPHOBIC, XENOPHOBIC, Release
from annotation.releases.data_files import DataFiles, public_description


def write_statement(release: Release, files: DataFiles, agreement: dict[str, Any], *, with_text: bool) -> str:
    tally = files.tally
    splits = [
        (split, tally.posts[split, XENOPHOBIC], tally.posts[split, NON_XENOPHOBIC], tally.posts[split, ""])
        for split in ("train", "test")
    ]
    context = {
        "release": release,
        "study": release.study,
        "options": files.options,
        "filter": public_description(files.options.posts, release.study),
        "has_codebook": bool(files.rows.codebook),
        "with_text": with_text,
        "splits": splits,
        "statuses": listed(tally.statuses),
        "platforms": listed(tally.platforms),
        "languages": listed(tally.languages),
        "first_day": min(tally.days, default=None),
        "last_day": max(tally.days, default=None),
        "counts": tally.others,
        "raters": [(*rater, count) for rater, count in sorted(tally.judgements.items())],
        "agreement": agreement,
        "collections": release.study.collections.filter(runs__added__gt=0).distinct(),
        "files": {name: files.columns[name] for name in ("posts.csv", "labels.csv")},
    }
    return render_to_string("releases/statement.md", context).strip() + "\n"


def listed(counts: Counter[str]) -> str:
    return ", ".join(f"{name} ({count:,})" for name, count in counts.most_common())
