"""People at work on a running site, through its API."""

import json
import threading
import time
import uuid
from contextlib import contextmanager

import requests

from tests.support.servers import wait_until

ENROL = """
import json
from django.contrib.auth.models import User
from annotation.models import Study
from annotation.people.members import add_member
from annotation.people.tokens import create_token
from annotation.studies.actions import create_study

study = Study.objects.named({name!r}).first() or create_study(name={name!r})
people = []
for number, role in enumerate(["admin"] + ["expert"] * {experts}):
    user = User.objects.create_user(f"person-{{study.id}}-{{number}}")
    member = add_member(study=study, user=user, roles=[role])
    people.append([study.id, member.id, create_token(user=user, name="Crowd")])
print(json.dumps(people))
"""


class Person:
    def __init__(self, site, study_id, member_id, token):
        self.id = member_id
        self.api = f"{site.url}/api/studies/{study_id}/"
        self.headers = {"Authorization": f"Bearer {token}"}

    def ask(self, method, path, **options):
        response = requests.request(method, self.api + path, headers=self.headers, timeout=120, **options)
        response.raise_for_status()
        return response

    def insist(self, method, path, **options):
        """Ask until the site answers, as the labelling page does. A refusal is an answer, and raises."""

        def attempt():
            try:
                return self.ask(method, path, **options)
            except requests.RequestException as error:
                if error.response is not None and error.response.status_code < 500:
                    raise
                time.sleep(0.1)

        return wait_until(attempt, f"an answer to {path}")

    def finished(self, job):
        def ended():
            time.sleep(0.2)
            current = self.insist("GET", f"jobs/{job['id']}/").json()
            return current["finished"] and current

        return wait_until(ended, job["title"], seconds=900)

    def start_import(self, rows):
        """Posts that no earlier call has imported."""
        mark = uuid.uuid4().hex
        text = "id,text\n" + "".join(f"{mark}-{row},Post {row} of file {mark}\n" for row in range(rows))
        return self.ask("POST", "imports/", files={"file": ("posts.csv", text)}).json()

    def start_retraining(self):
        # Or it would be skipped, as nothing has changed.
        self.ask("PATCH", "model/setup/", json={"banned_phrases": [f"phrase {time.time_ns()}"]})
        return self.ask("POST", "model/train/", json={}).json()

    def hand_out(self, experts, posts):
        self.ask("POST", "batches/", json={"experts": [expert.id for expert in experts], "posts": posts})


def enrol(site, name, experts=0):
    """A study's admin, then its experts."""
    return [
        Person(site, *person) for person in json.loads(site.python(ENROL.format(name=name, experts=experts)))
    ]


class Labeller(threading.Thread):
    def __init__(self, person, stop, pause, patient):
        super().__init__(daemon=True)
        self.send = person.insist if patient else person.ask
        self.stop, self.pause = stop, pause
        self.acknowledged, self.waits, self.error = [], [], None

    def run(self):
        try:
            post = self.send("GET", "queue/").json()["posts"][0]
            while post and not self.stop.wait(self.pause):
                label = {"post": post["id"], "value": "non-xenophobic", "key": str(uuid.uuid4())}
                started = time.perf_counter()
                post = self.send("POST", "labels/", json=label).json()["next"]
                self.waits.append(time.perf_counter() - started)
                self.acknowledged.append(label["key"])
        except Exception as error:
            self.error = error


@contextmanager
def labelling(site, experts, pause, patient=False):
    """Keep experts labelling. Afterwards, the database must hold exactly the acknowledged labels."""
    stop = threading.Event()
    labellers = [Labeller(expert, stop, pause, patient) for expert in experts]
    for labeller in labellers:
        labeller.start()
    try:
        yield labellers
    finally:
        stop.set()
    for labeller in labellers:
        labeller.join()
    assert [labeller.error for labeller in labellers if labeller.error] == []
    stored = site.python(
        "from annotation.models import Label\n"
        f"for row in Label.objects.filter(rater__in={[expert.id for expert in experts]}):\n"
        "    print(row.key, f'{row.post_id}-{row.rater_id}')"
    ).split()
    keys, pairs = stored[::2], stored[1::2]
    assert keys, "Nobody labelled anything"
    assert sorted(keys) == sorted(key for labeller in labellers for key in labeller.acknowledged)
    assert len(set(pairs)) == len(pairs)
