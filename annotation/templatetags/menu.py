"""A study's menu. Each line is a section, and a section's pages are tabs above the page."""

from typing import Any, NamedTuple

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from annotation.access import ANY_ROLE, OVERSEERS
from annotation.models import Member, Role

ADMIN, EXPERT, REVIEWER = (Role.ADMIN,), (Role.EXPERT,), (Role.REVIEWER,)


class Page(NamedTuple):
    route: str
    title: Any
    roles: tuple[Role, ...]


class Link(NamedTuple):
    path: str
    title: Any
    current: bool


def section(title: Any, route: str, roles: tuple[Role, ...]) -> tuple[Any, list[Page]]:
    return title, [Page(route, title, roles)]


# In three parts: the work, its results, and the study itself.
MENU: list[list[tuple[Any, list[Page]]]] = [
    [
        (
            _("Overview"),
            [Page("dashboard", _("Progress"), OVERSEERS), Page("agreement", _("Agreement"), OVERSEERS)],
        ),
        section(_("Label"), "label", EXPERT),
        section(_("My labels"), "my-labels", EXPERT),
        section(_("Review"), "review", REVIEWER),
        (
            _("Posts"),
            [
                Page("posts", _("Browse"), OVERSEERS),
                Page("import", _("Import"), ADMIN),
                Page("collections", _("Collect"), ADMIN),
                Page("erase", _("Erase"), ADMIN),
            ],
        ),
        section(_("Batches"), "batches", ADMIN),
    ],
    [
        section(_("Findings"), "findings", OVERSEERS),
        (
            _("Model"),
            [
                Page("model", _("Versions"), OVERSEERS),
                Page("patterns", _("Patterns"), OVERSEERS),
                Page("themes", _("Themes and phrases"), OVERSEERS),
                Page("try-text", _("Try a text"), OVERSEERS),
                Page("judge", _("Judge a file"), ADMIN),
                Page("experiment", _("Experiment"), OVERSEERS),
            ],
        ),
        (_("Export"), [Page("export", _("Data file"), ADMIN), Page("releases", _("Releases"), ADMIN)]),
    ],
    [
        (_("Guidelines"), [Page("guidelines", _("Text"), ANY_ROLE), Page("codebook", _("Codebook"), ADMIN)]),
        section(_("People"), "people", ADMIN),
        (
            _("Settings"),
            [
                Page("settings", _("This study"), ADMIN),
                Page("archive", _("Archive"), ADMIN),
                Page("log", _("Log"), ADMIN),
            ],
        ),
    ],
]


def menu_of(member: Member, path: str) -> dict[str, Any]:
    """Its lines, and the current section's tabs. A page below a listed one counts as that one."""
    paths = {
        page.route: reverse(page.route, args=[member.study_id])
        for part in MENU
        for _title, pages in part
        for page in pages
        if set(page.roles) & set(member.roles)
    }
    current = max(filter(path.startswith, paths.values()), key=len, default="")
    parts, tabs = [], []
    for part in MENU:
        lines = []
        for title, pages in part:
            links = [
                Link(paths[page.route], page.title, paths[page.route] == current)
                for page in pages
                if page.route in paths
            ]
            is_current = any(link.current for link in links)
            lines += [Link(link.path, title, is_current) for link in links[:1]]
            if is_current and len(links) > 1:
                tabs = links
        parts.append(lines)
    return {"parts": list(filter(None, parts)), "tabs": tabs}
