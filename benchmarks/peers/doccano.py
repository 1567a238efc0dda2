import io
import os
import zipfile
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.peers.client import PASSWORD, Client, Json, wait_for
from benchmarks.peers.tool import LABELS, Row, Tool, csv_rows

TASK = "DocumentClassification"


class Doccano(Tool):
    name = "doccano"
    requirements = ("doccano==1.8.4", "marshmallow<4", "setuptools<80", "numpy<2")
    python = "3.11"  # the last that its pandas is built for
    keys = ("1", "Enter", "ArrowRight")
    text_selector = ".v-card__text.title"
    id_column = "id"

    def settings(self) -> dict[str, str]:
        # The `doccano` command sets the last four by itself, but gunicorn does not.
        return {
            "DOCCANO_HOME": str(self.folder),
            "DATABASE_URL": f"sqlite:///{self.folder}/db.sqlite3",
            "MEDIA_ROOT": str(self.folder / "media"),
            "DJANGO_SETTINGS_MODULE": "config.settings.production",
            "STANDALONE": "True",
        }

    def spawn(self) -> None:
        # `doccano webserver` listens on every interface. This is the same server, with as many workers.
        [backend] = self.programs.parent.glob("lib/*/site-packages/backend")
        workers = 2 * (os.cpu_count() or 1) + 1
        options = [f"--bind=127.0.0.1:{self.port}", f"--workers={workers}", f"--chdir={backend}"]
        self.processes.spawn("web", self.programs / "gunicorn", *options, "config.wsgi")
        self.processes.spawn("worker", self.programs / "doccano", "task")

    def set_up(self) -> None:
        self.processes.run(self.programs / "doccano", "init")
        self.processes.run(
            self.programs / "doccano", "createuser", "--username=admin", f"--password={PASSWORD}"
        )
        self.start()
        self.admin = self.sign_in("admin")

    def sign_in(self, username: str) -> Client:
        person = Client(self.url)
        person.post("/v1/auth/login/", json={"username": username, "password": PASSWORD})
        return person

    def create_project(self, people: int, posts: int) -> None:
        project: Json = {
            "name": "Benchmark",
            "description": "Benchmark",
            "project_type": TASK,
            "resourcetype": "TextClassificationProject",
            "single_class_classification": True,
        }
        self.project = self.admin.post("/v1/projects", json=project).json()["id"]
        self.api = f"/v1/projects/{self.project}"
        self.label_ids = [
            self.admin.post(f"{self.api}/category-types", json={"text": label, "suffix_key": key}).json()[
                "id"
            ]
            for key, label in zip("12", LABELS, strict=True)
        ]
        self.people = [self.admin, *(self.add_person(number) for number in range(1, people))]

    def add_person(self, number: int) -> Client:
        username = f"expert-{self.project}-{number}"
        account = {"username": username, "password1": PASSWORD, "password2": PASSWORD}
        user = self.admin.post("/v1/users/create", json=account).json()["id"]
        roles = {role["name"]: role["id"] for role in self.admin.get("/v1/roles").json()}
        self.admin.post(f"{self.api}/members", json={"user": user, "role": roles["annotator"]})
        return self.sign_in(username)

    def finish(self, path: str, request: Json) -> str:
        """Start a task, and return its id once it is done."""
        task = self.admin.post(path, json=request).json()["task_id"]
        wait_for(lambda: self.admin.get(f"/v1/tasks/status/{task}").json()["ready"])
        return task

    def import_posts(self, path: Path) -> None:
        files = {"filepond": (path.name, path.read_bytes())}
        upload = self.admin.post("/v1/fp/process/", files=files).text
        columns = {"column_data": "text", "column_label": "label", "delimiter": ",", "encoding": "utf_8"}
        self.finish(f"{self.api}/upload", {"format": "CSV", "task": TASK, "uploadIds": [upload], **columns})

    def count_posts(self) -> int:
        return self.admin.get(f"{self.api}/examples?limit=1").json()["count"]

    def import_labelled_posts(self, path: Path) -> None:
        self.import_posts(path)

    def hand_out(self) -> list[Client]:
        # There is no assignment, so people agree on where each starts.
        share = self.count_posts() // len(self.people)
        self.offsets = {person: number * share for number, person in enumerate(self.people)}
        return self.people

    def next_post(self, person: Client) -> str:
        [post] = person.get(f"{self.api}/examples?limit=1&offset={self.offsets[person]}").json()["results"]
        person.get(f"{self.api}/examples/{post['id']}/categories")
        return str(post["id"])

    def save_and_next(self, person: Client, post: str) -> str:
        person.post(f"{self.api}/examples/{post}/categories", json={"label": self.label_ids[0]})
        person.post(f"{self.api}/examples/{post}/states", json={})
        self.offsets[person] += 1
        return self.next_post(person)

    def open_labelling_page(self, page: Page, person: Client) -> None:
        page.goto(f"{self.url}/projects/{self.project}/text-classification?page={self.offsets[person] + 1}")

    def export(self) -> bytes:
        task = self.finish(f"{self.api}/download", {"format": "CSV", "exportApproved": False})
        return self.admin.get(f"{self.api}/download?taskId={task}").content

    def labelled_rows(self, export: bytes) -> list[Row]:
        with zipfile.ZipFile(io.BytesIO(export)) as archive:
            return [
                row for name in archive.namelist() for row in csv_rows(archive.read(name)) if row["label"]
            ]
