import json
import re
import secrets
import tempfile
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.peers.client import PASSWORD, Client, Json
from benchmarks.peers.tool import LABELS, Tool, csv_rows

SCHEME = {
    "annotation_type": "radio",
    "name": "label",
    "description": "Is it xenophobic?",
    "labels": LABELS,
    "sequential_key_binding": True,
}


class Potato(Tool):
    """A project is a process, which reads its posts from a file as it starts."""

    name = "Potato"
    requirements = ("potato-annotation==2.12.1",)
    keys = ("1",)
    text_selector = "#text-content"
    id_column = "instance_id"

    def spawn(self) -> None:
        options = ["--host", "127.0.0.1", "--port", str(self.port)]
        self.processes.spawn("web", self.programs / "potato", "start", self.project / "config.yaml", *options)

    def set_up(self) -> None:
        self.admin = Client(self.url)
        self.admin.headers["X-API-Key"] = secrets.token_hex()

    def create_project(self, people: int, posts: int) -> None:
        self.processes.stop()
        self.project = Path(tempfile.mkdtemp(dir=self.folder))
        self.usernames = [f"expert-{number}" for number in range(people)]
        config = {
            "annotation_task_name": "Benchmark",
            "task_dir": str(self.project),
            "data_files": ["posts.csv"],
            "item_properties": {"id_key": "tweet_id", "text_key": "text"},
            "output_annotation_dir": "output",
            "annotation_schemes": [SCHEME],
            "user_config": {"allow_all_users": True},
            "admin_api_key": self.admin.headers["X-API-Key"],
            "max_annotations_per_item": 1,
            "max_annotations_per_user": posts // people,
            # Its quickest way to label: one key, and no pause before the next post.
            "review_mode": {"enabled": True, "delay_ms": 0},
        }
        (self.project / "config.yaml").write_text(json.dumps(config))

    def import_posts(self, path: Path) -> None:
        (self.project / "posts.csv").write_bytes(path.read_bytes())
        self.start()

    def count_posts(self) -> int:
        return self.admin.get("/admin/api/overview").json()["overview"]["total_items"]

    def import_labelled_posts(self, path: Path) -> None:
        """Potato exports from each person's file, so the labels are written there."""
        self.import_posts(path)
        [person] = self.hand_out()
        self.save_and_next(person, self.next_post(person))
        [file] = self.project.glob("output/*/user_state.json")
        state = json.loads(file.read_text())
        state["instance_id_to_label_to_value"] = {
            row["tweet_id"]: [[{"schema": "label", "name": row["label"]}, row["label"]]]
            for row in csv_rows(path.read_bytes())
        }
        file.write_text(json.dumps(state))

    def hand_out(self) -> list[Client]:
        people = [Client(self.url) for _ in self.usernames]
        for person, username in zip(people, self.usernames, strict=True):
            person.post("/register", data={"email": username, "pass": PASSWORD})
        return people

    def next_post(self, person: Client) -> str:
        [post] = re.findall(r'name="instance_id"[^>]* value="([^"]+)"', person.get("/annotate").text)
        return post

    def save_and_next(self, person: Client, post: str) -> str:
        label: Json = {
            "instance_id": post,
            "annotations": {f"label:{LABELS[0]}": LABELS[0]},
            "span_annotations": [],
        }
        person.post("/updateinstance", json=label)
        person.post("/annotate", json={"action": "next_instance", "instance_id": post})
        return self.next_post(person)

    def open_labelling_page(self, page: Page, person: Client) -> None:
        page.goto(f"{self.url}/annotate")

    def export(self) -> bytes:
        written = self.admin.post("/admin/api/export", json={"format": "csv"}).json()["files_written"]
        return (self.project / written[0]).read_bytes()
