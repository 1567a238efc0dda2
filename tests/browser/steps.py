"""Steps that return only once the page is ready for the next."""


def get_ready(page):
    """Pass the content notice. The page remembers that a moment later, and until then a reload shows it."""
    page.get_by_role("button", name="I am ready").click()
    page.wait_for_function("() => localStorage.getItem('content-notice')")
