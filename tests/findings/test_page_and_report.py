import csv
import io
import json
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from openpyxl import load_workbook

from annotation.models import Sighting
from annotation.posts.blindness import has_seen
from tests.findings.steps import (
    corpus,
    findings,
    good_scores,
    holds,
    import_rows,
    labelled,
    sample,
    true_share,
)
from tests.support.cast import add_opinions, client_of, join
from xenoweb.commands import findings as findings_command
from xenoweb.commands import sample as sample_command

ODD_PLACE = '=<script>"&\x0b'
ROWS = [row | {"place": row["place"].replace("south", ODD_PLACE + "!")} for row in corpus()]


@pytest.fixture
def get(admin, study):
    import_rows(study, ROWS)
    add_opinions(study, good_scores(study))
    import_rows(study, labelled(sample(study, posts=200)))
    return lambda **options: client_of(admin).get(f"/studies/{study.id}/findings/", options)


def test_the_page_starts_with_time_and_a_field_and_marks_the_models_reading(admin, get):
    page = get()
    assert page.context["findings"].sentence == findings(admin)["sentence"]
    assert list(page.context["figures"]) == ["share", "time", "groups", "patterns"]
    for words in (
        "Xenophobic posts, by month",
        "Xenophobic posts, by place",
        "The model's reading",
        "Hostile post",
    ):
        assert words in page.text
    assert "<script>&" not in page.text


def test_a_reviewer_who_decides_without_the_model_gets_no_examples_of_its_reading(study, reviewer, get):
    assert findings(reviewer)["model_reading"]["patterns"][0]["examples"]
    study.hide_model_in_review = True
    study.save()
    assert findings(reviewer)["model_reading"]["patterns"][0]["examples"] == []


def test_a_count_with_many_disputes_is_not_passed_off_as_the_share_of_all(admin, study):
    said = [("1", "1")] * 2 + [("0", "0")] * 8 + [("0", "1")] * 10
    rows = [
        {"text": f"Post {number}", "rater": rater, "label": label}
        for number, labels in enumerate(said)
        for rater, label in zip("AB", labels, strict=True)
    ]
    import_rows(study, rows)
    assert "10 are settled, and 20.0% of those are xenophobic" in findings(admin)["sentence"]
    address = f"/studies/{study.id}/findings/"
    assert "leaves out 10 posts, being skipped, unsure or in dispute" in client_of(admin).get(address).text
    figure = client_of(admin).get(address, {"download": "share.svg"}).text
    assert "(10.0% to 60.0%)" in figure and "95%" not in figure


def test_every_figure_downloads_as_svg_and_csv(admin, get):
    for key in get(event="2024-03-01").context["figures"]:
        drawing = ElementTree.fromstring(get(event="2024-03-01", download=f"{key}.svg").content)
        assert drawing.findall(".//{*}circle")
    rows = list(csv.DictReader(io.StringIO(get(download="groups.csv").content.decode("utf-8-sig"))))
    assert [row["place"][:2] for row in rows] == ["'=", "no"]
    assert [float(row["share"]) for row in rows] == [
        group["share"] for group in findings(admin, by="place")["groups"]
    ]
    assert get(download="nothing.svg").status_code == get(download="time.exe").status_code == 404


def test_the_report_stands_alone_and_quotes_no_post_unless_asked(get):
    report = get(download="report.html").text
    assert "200 drawn at random, guided by version 1 of the model" in report
    assert "200 got their label from a file" in report
    for outside in ("Hostile post", "<script", "<link", "href=", "src="):
        assert outside not in report
    assert "Hostile post" in get(download="report.html", with_text="on").text


def test_without_a_round_the_page_offers_one_and_shows_no_share(admin, study):
    import_rows(study, ROWS)
    add_opinions(study, good_scores(study))
    page = client_of(admin).get(f"/studies/{study.id}/findings/").text
    assert "Draw a measuring round" in page
    assert "%" not in page[page.index("headline") :]


def test_the_commands_measure_a_study_that_has_no_members_and_no_model(study, tmp_path):
    import_rows(study, ROWS)

    def run(module, *arguments):
        done = CliRunner().invoke(module.command, ["--study", study.name, *arguments], catch_exceptions=False)
        return done.stdout

    run(sample_command, "--posts", "150", "--seed", "3", "-o", str(tmp_path / "sample.csv"))
    with (tmp_path / "sample.csv").open(newline="") as file:
        drawn = list(csv.DictReader(file))
    assert (len(drawn), list(drawn[0])) == (150, ["id", "text"])
    assert "too little to say" in run(findings_command)
    import_rows(study, labelled(drawn))
    found = json.loads(run(findings_command, "--by", "month", "--json"))
    assert holds(found, true_share(ROWS))
    assert sum(group["posts"] for group in found["groups"]) == found["posts"] == 600
    assert "Mar 2024" in run(findings_command, "--by", "month", "--report", str(tmp_path / "report.html"))
    assert found["sentence"].replace("'", "&#x27;") in (tmp_path / "report.html").read_text("utf-8")


def test_a_sample_in_a_workbook_keeps_long_ids_and_formulas_as_text(study, tmp_path):
    rows = [{"id": str(1594030472427835393 + number), "text": f"=1+{number} é"} for number in range(5)]
    import_rows(study, rows)
    arguments = ["--study", study.name, "--posts", "5", "-o", str(tmp_path / "sample.xlsx")]
    CliRunner().invoke(sample_command.command, arguments, catch_exceptions=False)
    heading, *drawn = load_workbook(tmp_path / "sample.xlsx", data_only=True).active.values
    assert heading == ("id", "text", "label")
    assert sorted(drawn) == [(row["id"], row["text"], None) for row in rows]


def test_an_expert_who_was_shown_an_example_is_known_to_have_seen_it(study, get):
    both = join(study, "Both", "reviewer", "expert")
    [trait] = findings(both)["model_reading"]["patterns"]
    assert all(has_seen(both, post_id) for post_id in trait["examples"])
    assert Sighting.objects.count() == len(trait["examples"]) == 3
