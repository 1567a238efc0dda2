import os
import re
import sys
from pathlib import Path
from urllib.parse import urlsplit
from uuid import uuid4

import psutil
from playwright.sync_api import Page

from benchmarks.peers.client import PASSWORD, Client, Json, wait_for
from benchmarks.peers.tool import LABELS, Row, Tool, csv_rows

RESOURCE_SETTINGS = ("XDG_CACHE_HOME", "XENOWEB_ENCODER", "XENOWEB_SPACY_PIPELINE")


class Xenoweb(Tool):
    name = "Xenoweb"
    keys = ("1",)
    text_selector = "#text"
    id_column = "post_number"

    def settings(self) -> dict[str, str]:
        # The worker finds the language models that this user already has.
        resources = {name: os.environ[name] for name in RESOURCE_SETTINGS if name in os.environ}
        return {"XENOWEB_HOME": str(self.folder / "home"), "HOME": str(Path.home()), **resources}

    def spawn(self) -> None:
        self.processes.spawn("web", sys.executable, "-m", "xenoweb", "start", f"--port={self.port}")

    def web_processes(self) -> list[psutil.Process]:
        # Its child is the worker.
        return [self.processes.running["web"]]

    def set_up(self) -> None:
        self.start()
        [link] = re.findall(r"http\S+/join/\S+", self.processes.log.read_text())
        self.admin = self.join(link, "admin")

    def join(self, link: str, name: str) -> Client:
        person = Client(self.url)
        person.submit(
            urlsplit(link).path, first_name=name, username=name, password1=PASSWORD, password2=PASSWORD
        )
        return person

    def create_project(self, people: int, posts: int) -> None:
        self.study = self.admin.post("/api/studies/", json={"name": f"Benchmark {uuid4()}"}).json()["id"]
        self.api = f"/api/studies/{self.study}"
        self.people = []
        for number in range(people):
            link = self.admin.post(f"{self.api}/invitations/", json={"roles": ["expert"]}).json()["link"]
            self.people.append(self.join(link, f"expert-{self.study}-{number}"))

    def import_posts(self, path: Path) -> None:
        files = {"file": (path.name, path.read_bytes())}
        job = self.admin.post(f"{self.api}/imports/", files=files).json()
        job_path = f"{self.api}/jobs/{job['id']}/"
        wait_for(lambda: self.admin.get(job_path).json()["finished"])
        if error := self.admin.get(job_path).json()["error"]:
            raise RuntimeError(error)

    def count_posts(self) -> int:
        return self.admin.get(f"{self.api}/").json()["post_count"]

    def import_labelled_posts(self, path: Path) -> None:
        # Under this heading they are one rater's labels, as in the other tools.
        by_rater = self.folder / path.name
        by_rater.write_bytes(path.read_bytes().replace(b",label", b",label:Expert 1", 1))
        self.import_posts(by_rater)

    def hand_out(self) -> list[Client]:
        members = self.admin.get(f"{self.api}/members/").json()["results"]
        experts = [member["id"] for member in members if member["roles"] == ["expert"]]
        plan: Json = {"experts": experts, "posts": self.count_posts(), "shared_percent": 0}
        self.admin.post(f"{self.api}/batches/", json=plan)
        return self.people

    def next_post(self, person: Client) -> str:
        return str(person.get(f"{self.api}/queue/").json()["posts"][0]["id"])

    def save_and_next(self, person: Client, post: str) -> str:
        label: Json = {
            "post": int(post),
            "value": LABELS[0],
            "key": uuid4().hex,
            "seconds": 2.5,
            "note": "",
            "marks": [],
            "guidelines_version": 1,
        }
        return str(person.post(f"{self.api}/labels/", json=label).json()["next"]["id"])

    def open_labelling_page(self, page: Page, person: Client) -> None:
        page.goto(f"{self.url}/studies/{self.study}/label/")
        page.locator("#content-notice button").click()

    def export(self) -> bytes:
        return self.admin.get(f"{self.api}/export/?format=csv").content

    def labelled_rows(self, export: bytes) -> list[Row]:
        return [
            row for row in csv_rows(export) for column in row if column.startswith("label:") and row[column]
        ]
