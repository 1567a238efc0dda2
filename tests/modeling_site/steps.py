import csv
import io

from django.urls import reverse

from annotation.models import Assignment, Batch
from tests.support.cast import client_of


def url(member, name, *arguments):
    return reverse(name, args=[member.study_id, *arguments])


def send(member, method, name, /, *arguments, **data):
    options = {"content_type": "application/json"} if name.startswith("api-") and method != "get" else {}
    return getattr(client_of(member), method)(url(member, name, *arguments), data, **options)


def rows_of(response):
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))


def make_pending(member, post):
    batch = Batch.objects.create(study=member.study, number=1, expert=member)
    Assignment.objects.create(batch=batch, expert=member, post=post)
