import csv
import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from annotation.models import Post
from modeling.site import judging
from modeling.site.models import JudgedFile, JudgedRows
from tests.modeling_site.steps import make_pending, send, url
from tests.support.browser import sign_in
from tests.support.cast import client_of, join

HOSTILE = "Send them all back where they came from"
FILE = f"author,id,text,model_label\n=ana,007,{HOSTILE},old\nbo,8,,\n=ana,007,{HOSTILE},old\n"


def upload(member, route, content=FILE, **choices):
    file = SimpleUploadedFile("posts.csv", content.encode())
    return client_of(member).post(url(member, route), {"file": file, **choices})


def downloaded(member, route, **query):
    response = send(member, "get", route, JudgedFile.objects.get().id, **query)
    return list(csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig"))))


@pytest.mark.parametrize(
    ("sent_to", "fetched_from"), [("judge", "judged-file"), ("api-judge", "api-judged-file")]
)
def test_own_columns_come_back_with_the_opinions(trained, admin, work, monkeypatch, sent_to, fetched_from):
    monkeypatch.setattr(judging, "POSTS_IN_A_PART", 2)
    upload(admin, sent_to, version=1)
    work()
    first, empty, repeat = downloaded(admin, fetched_from, exact="true")
    assert list(first.values())[:6] == ["=ana", "007", HOSTILE, "old", "1", "xenophobic"]
    tried = send(admin, "post", "api-try-text", text=HOSTILE).json()
    assert float(first["new_model_score"]) == pytest.approx(tried["score"], abs=1e-4)
    assert tried["patterns"][0]["sentence"] in first["new_model_reasons"]
    assert (empty["new_model_label"], empty["new_model_reasons"]) == ("", "The post has no words to judge.")
    assert repeat == first
    assert downloaded(admin, fetched_from)[0]["author"] == "'=ana"
    assert Post.objects.count() == 80

    JudgedFile.objects.update(created_at=timezone.now() - judging.LIFETIME)
    work()
    assert not JudgedRows.objects.exists()


def test_a_post_that_waits_for_the_admin_gets_no_opinion(trained, labelled, work):
    lead = join(trained, "Lead", "admin", "expert")
    make_pending(lead, labelled[0])
    upload(lead, "api-judge", f'text\n"{labelled[0].text}"\n{HOSTILE}\n')
    work()
    waiting, other = downloaded(lead, "api-judged-file")
    assert (waiting["model_label"], waiting["model_score"], other["model_label"]) == ("", "", "xenophobic")


def test_a_refused_file_leaves_nothing(trained, admin, monkeypatch):
    assert "no version 9" in upload(admin, "api-judge", version=9).json()["detail"]
    monkeypatch.setattr(judging, "MAX_ROWS", 2)
    assert "more than 2 rows" in upload(admin, "judge", version=1).text
    assert not JudgedFile.objects.exists()


def test_the_page_asks_keeps_the_file_and_offers_the_result(site_url, trained, admin, work, new_page):
    page = new_page(site_url)
    sign_in(page, admin.user.username)
    page.goto(url(admin, "judge"))
    content = f"first,second\n{HOSTILE},A lovely day for all of us in the park\n".encode()
    page.get_by_label("File of posts").set_input_files({"name": "a.csv", "mimeType": "", "buffer": content})
    page.get_by_role("button", name="Judge the posts").click()
    assert "--text-column" not in page.locator("#judging [role=alert]").inner_text()
    page.get_by_label("Column with the text").fill("first")
    page.get_by_role("button", name="Judge the posts").click()
    page.get_by_text("Judging a.csv").wait_for()
    work()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download for a spreadsheet").click()
    assert "park,1,xenophobic" in download.value.path().read_text(encoding="utf-8")


def test_a_reasons_points_have_no_exponent():
    assert list(map(judging.points, [0.00005, -1.2345])) == ["+0.00005", "-1.23"]
