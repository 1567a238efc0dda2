from pathlib import Path

from playwright.sync_api import Page

from benchmarks.peers.client import PASSWORD, Client, Json
from benchmarks.peers.tool import LABELS, Tool, csv_rows

LAYOUT = f"""
<View>
  <Text name="text" value="$text"/>
  <Choices name="label" toName="text" choice="single">
    <Choice value="{LABELS[0]}"/>
    <Choice value="{LABELS[1]}"/>
  </Choices>
</View>
"""


def annotation(label: str) -> Json:
    choice = {"from_name": "label", "to_name": "text", "type": "choices", "value": {"choices": [label]}}
    return {"result": [choice], "lead_time": 2.5}


class LabelStudio(Tool):
    name = "Label Studio"
    requirements = ("label-studio==1.23.2",)
    python = "3.11"  # it does not start on 3.14
    keys = ("1", "Control+Enter")
    text_selector = ".lsf-htx-richtext"
    id_column = "id"

    def settings(self) -> dict[str, str]:
        return {
            "LABEL_STUDIO_BASE_DATA_DIR": str(self.folder),
            # One that it makes up may start with "$", and is then not read back, which ends every sign-in.
            "SECRET_KEY": "a-key-for-the-benchmark",
            "COLLECT_ANALYTICS": "false",
            "SENTRY_DSN": "",
            "FRONTEND_SENTRY_DSN": "",
            "LATEST_VERSION_CHECK": "false",
            "FEATURE_FLAGS_OFFLINE": "true",
        }

    def spawn(self) -> None:
        options = ["--no-browser", "--internal-host=127.0.0.1", f"--port={self.port}"]
        self.processes.spawn("web", self.programs / "label-studio", "start", *options)

    def set_up(self) -> None:
        self.start()
        self.admin = self.sign_up("admin")

    def sign_up(self, name: str) -> Client:
        person = Client(self.url)
        person.submit("/user/signup/", email=f"{name}@example.org", password=PASSWORD)
        return person

    def create_project(self, people: int, posts: int) -> None:
        project = {"title": "Benchmark", "label_config": LAYOUT}
        self.project = self.admin.post("/api/projects", json=project).json()["id"]
        self.api = f"/api/projects/{self.project}"
        self.people = [self.sign_up(f"expert-{self.project}-{number}") for number in range(people)]

    def import_posts(self, path: Path) -> None:
        self.admin.post(f"{self.api}/import", files={"file": (path.name, path.read_bytes())})

    def count_posts(self) -> int:
        return self.admin.get(self.api).json()["task_number"]

    def import_labelled_posts(self, path: Path) -> None:
        tasks: list[Json] = []
        for row in csv_rows(path.read_bytes()):
            label = row.pop("label")
            tasks.append({"data": row, "annotations": [annotation(label)]})
        self.admin.post(f"{self.api}/import", json=tasks)

    def hand_out(self) -> list[Client]:
        # Everyone draws from one queue.
        return self.people

    def next_post(self, person: Client) -> str:
        return str(person.post(f"/api/dm/actions?id=next_task&project={self.project}", json={}).json()["id"])

    def save_and_next(self, person: Client, post: str) -> str:
        person.post(f"/api/tasks/{post}/annotations", json=annotation(LABELS[0]))
        return self.next_post(person)

    def open_labelling_page(self, page: Page, person: Client) -> None:
        page.goto(f"{self.url}/projects/{self.project}/data?labeling=1")

    def export(self) -> bytes:
        return self.admin.get(f"{self.api}/export?exportType=CSV").content
