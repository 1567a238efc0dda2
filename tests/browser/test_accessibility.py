from annotation.models import Study
from annotation.people.members import add_member
from tests.support.browser import serious_violations, sign_in
from tests.support.cast import PASSWORD, client_of
from tests.support.routes import addresses
from xenoweb.demo.study import account

VIEWS = {
    "light desktop": {"color_scheme": "light", "viewport": {"width": 1280, "height": 800}},
    "dark phone": {"color_scheme": "dark", "viewport": {"width": 360, "height": 740}},
}


def is_page(response):
    return b"<main" in response.getvalue() and "Content-Disposition" not in response


def test_no_page_has_a_serious_violation_or_scrolls_sideways(demo_values, site_url, new_page):
    """One test for both views, since `site_url` empties the database and the demo is slow to make."""
    study = Study.objects.get()
    user = account(study, "demo-expert1").user
    user.set_password(PASSWORD)
    user.save()
    member = add_member(study=study, user=user, roles=["reviewer", "admin"])
    client = client_of(member)
    pages = [url for url in addresses(demo_values).values() if is_page(client.get(url))]
    assert len(pages) > 35

    faults = {}
    for view, options in VIEWS.items():
        page = new_page(site_url, **options)
        sign_in(page, user.username)
        for url in pages:
            page.goto(url)
            found = serious_violations(page)
            if page.locator("dialog[open]").count():
                page.keyboard.press("Enter")
                found += serious_violations(page)
            if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
                found.append("scrolls sideways")
            if found:
                faults[view, url] = found
    assert faults == {}
