"""A made-up corpus whose truth is known, and short ways to work through it."""

import csv
import io
from datetime import date, timedelta
from random import Random

from annotation.findings.asking import Aim
from annotation.findings.measuring import write_sample
from annotation.importing.actions import start_import, upload_file
from annotation.importing.options import Options
from annotation.jobs.worker import run_to_end
from annotation.models import Post
from tests.support.cast import answer, client_of

EVENT = date(2024, 3, 1)


def corpus(size=600, first_id=0):
    """Four months. From March on, far more of the north's posts are xenophobic."""
    rng = Random(first_id)
    rows = []
    for number in range(first_id, first_id + size):
        day, place = date(2024, 1, 1) + timedelta(days=rng.randrange(121)), rng.choice(["north", "south"])
        hostile = rng.random() < (0.7 if place == "north" and day >= EVENT else 0.1)
        text = f"{'Hostile' if hostile else 'Calm'} post {number}"
        rows.append({"id": f"p{number}", "text": text, "date": day.isoformat(), "place": place})
    return rows


def label_of(text):
    return "xenophobic" if "Hostile" in text else "non-xenophobic"


def true_share(rows):
    return sum("Hostile" in row["text"] for row in rows) / len(rows)


def labelled(rows):
    return [row | {"label": label_of(row["text"])} for row in rows]


def import_rows(study, rows, name="posts.csv"):
    file = io.StringIO()
    writer = csv.DictWriter(file, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    content = file.getvalue().encode()
    upload = upload_file(study=study, stream=io.BytesIO(content), name=name, size=len(content))
    run_to_end(start_import(upload=upload, options=Options(), by=None))
    study.refresh_from_db()


def sample(study, **aim):
    written = []
    write_sample(study=study, aim=Aim(**aim), write=written.append, seed=0)
    return list(csv.DictReader(io.StringIO(written[0].decode(), newline="")))


def work(expert, count=None):
    """Label the next posts truthfully."""
    waiting = expert.assignments.filter(state="pending").order_by("id").select_related("post")
    for assignment in list(waiting[:count]):
        answer(expert, assignment.post, label_of(assignment.post.text))


def good_scores(study):
    rng = Random(1)
    return {
        post: rng.uniform(0.4, 1) if "Hostile" in post.text else rng.uniform(0, 0.45) ** 2
        for post in Post.objects.of(study)
    }


def findings(member, **options):
    response = client_of(member).get(f"/api/studies/{member.study_id}/findings/", options)
    assert response.status_code == 200, response.content
    return response.json()


def holds(found, truth):
    low, high = found["interval"]
    return low <= truth <= high
