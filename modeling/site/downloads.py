"""The files that the pages and the API both hand out."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header

from annotation.bulk import chunks
from annotation.exporting.formulas import defuse
from annotation.models import Member
from annotation.posts.blindness import note_downloaded, posts_open_to
from modeling.evaluation.summary import ranks_csv, results_csv
from modeling.recipes.settings import LABELS
from modeling.site.models import Experiment, Version, VersionPattern

CSV = "text/csv; charset=utf-8"
POSTS_AT_ONCE = 2000
EXPERIMENT_TABLES = {"results.csv": results_csv, "ranks.csv": ranks_csv}
# Matplotlib styles its shapes inline, which the site's own policy forbids.
FIGURE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; sandbox"


def attachment(name: str, content_type: str, content: str) -> HttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=name)
    return HttpResponse(content, content_type=content_type, headers={"Content-Disposition": disposition})


def csv_file(name: str, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> HttpResponse:
    text = io.StringIO()
    # Without this mark, Excel garbles quotation marks and accents.
    text.write("\N{BYTE ORDER MARK}")
    writer = csv.writer(text)
    writer.writerow(header)
    writer.writerows([defuse(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return attachment(name, CSV, text.getvalue())


def model_file(version: Version) -> HttpResponse:
    return attachment(f"model-{version.number}.json", "application/json", version.model_json)


def labels_file(version: Version, member: Member) -> HttpResponse:
    """The labels that the version learned from, but for any post that the member has yet to label."""
    learned = version.learned_from
    source_ids: dict[int, str | None] = {}
    for post_ids in chunks(learned["posts"], POSTS_AT_ONCE):
        posts = posts_open_to(member).filter(id__in=post_ids)
        source_ids.update(posts.values_list("id", "source_id"))
        note_downloaded(member, posts)
    rows = (
        [post_id, source_ids[post_id], LABELS[y], score]
        for post_id, y, score in zip(learned["posts"], learned["y"], learned["scores"], strict=True)
        if post_id in source_ids
    )
    return csv_file(f"labels-of-model-{version.number}.csv", ["post", "id", "label", "held_out_score"], rows)


def patterns_file(version: Version, patterns: QuerySet[VersionPattern]) -> HttpResponse:
    columns = ["number", "sentence", "label", "support_xenophobic", "support_other", "contribution", "items"]
    rows = ([*cells, " AND ".join(items)] for *cells, items in patterns.values_list(*columns))
    return csv_file(f"patterns-of-model-{version.number}.csv", columns, rows)


def experiment_file(experiment: Experiment, name: str) -> HttpResponse:
    full_name = f"experiment-{experiment.id}-{name}"
    if name in EXPERIMENT_TABLES:
        return attachment(full_name, CSV, EXPERIMENT_TABLES[name](experiment.summary))
    if name not in experiment.figures:
        raise Http404
    response = attachment(full_name, "image/svg+xml", experiment.figures[name])
    response["Content-Security-Policy"] = FIGURE_POLICY
    return response
