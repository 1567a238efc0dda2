import json

from playwright.sync_api import expect

from annotation.jobs.worker import run_to_end
from annotation.models import Job
from tests.importing.helpers import posts_of
from tests.importing.test_reading import workbook
from tests.support.cast import client_of

HEADINGS = ["Ref", "What was said", "Verdict", "Town", "Author", "Tone"]
MESSY = workbook(
    Notes=[["Coded in March"]],
    March=[
        ["Our corpus"],
        [],
        HEADINGS,
        *(
            [f"m{n}", f"Notice {n}", ["Hate", "hate", "Fine"][n % 3], "Lima", "ana", "Calm"]
            for n in range(60)
        ),
    ],
    April=[HEADINGS, ["a1", "Late notice", "fine", "#N/A", "bo", "Angry"]],
)
NESTED = json.dumps(
    {"hits": [{"doc": {"said": "Hello there", "geo": {"town": "Quito"}, "user": {"name": "cy"}}}]}
)


def test_a_messy_workbook_and_a_nested_file_go_in_through_the_page(site_url, new_page, study, admin):
    page = new_page(site_url)
    session = client_of(admin).cookies["sessionid"].value
    page.context.add_cookies([{"name": "sessionid", "value": session, "url": site_url}])

    def upload(name, content):
        page.goto(f"/studies/{study.id}/import/")
        page.get_by_label("File with posts").set_input_files(
            {"name": name, "mimeType": "text/plain", "buffer": content}
        )
        page.get_by_role("button", name="Upload and preview").click()

    def change(label, option=None):
        page.evaluate("document.querySelector('#preview').dataset.old = 'yes'")
        control = page.get_by_label(label, exact=True)
        control.select_option(label=option) if option else control.click()
        expect(page.locator("#preview[data-old], .htmx-settling")).to_have_count(0)

    def finish():
        page.get_by_role("button", name="Import", exact=True).click()
        expect(page.get_by_role("heading", name="Earlier imports")).to_be_visible()
        run_to_end(Job.objects.latest("id"))

    upload("messy.xlsx", MESSY)
    expect(page.get_by_role("alert")).to_contain_text("Several sheets")
    for sheet in ("March", "April"):
        change(sheet)
    for role, column in (("Text", "What was said"), ("Id", "Ref"), ("Label", "Verdict")):
        change(role, column)
    change("“Hate” (40×)", "Xenophobic")
    change("“Fine” (21×)", "Non-xenophobic")
    change("Use of Tone", "Answers to a new question")
    expect(page.get_by_text("with the options Angry, Calm")).to_be_visible()
    expect(page.get_by_label("Author", exact=True)).not_to_be_checked()
    finish()
    posts = posts_of(study, "source_id", "label", "fields")
    assert (len(posts), posts[1], posts[-1]) == (
        61,
        ("m1", "xenophobic", {"Town": "Lima"}),
        ("a1", "non-xenophobic", {}),
    )

    page.set_viewport_size({"width": 390, "height": 800})
    upload("nested.json", NESTED.encode())
    change("Text", "doc.said")
    change("doc.user.name")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    finish()
    assert posts_of(study, "text", "fields")[-1] == (
        "Hello there",
        {"doc.geo.town": "Quito", "doc.user.name": "cy"},
    )
