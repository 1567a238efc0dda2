"""Steps that return only once the page is ready for the next."""

from tests.support.browser import sign_in


def get_ready(page):
    """Pass the content notice. The page remembers that a moment later, and until then a reload shows it."""
    page.get_by_role("button", name="I am ready").click()
    page.wait_for_function("() => localStorage.getItem('content-notice')")


def at_the_desk(page, username):
    sign_in(page, username)
    get_ready(page)
    return page


def sent(page):
    page.wait_for_function("() => !Object.keys(localStorage).some((name) => name.startsWith('outbox:'))")
