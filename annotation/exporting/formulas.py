"""Keeping the text of a CSV cell from running as a formula in a spreadsheet."""

import re
from collections.abc import Iterable
from typing import Any

# Apostrophes count too, so that `restore` can tell the one that was added from those that were there.
LOOKS_LIKE_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[-=+@－＝＋＠])")


def defuse(text: str) -> str:
    return "'" + text if LOOKS_LIKE_FORMULA.match(text) else text


def defuse_cells(cells: Iterable[Any]) -> list[Any]:
    # Most cells start with a letter or a digit, which is quicker to see than to match.
    return [defuse(cell) if type(cell) is str and not cell[:1].isalnum() else cell for cell in cells]


def restore(cell: str) -> str:
    """The exact inverse of `defuse`."""
    return cell[1:] if cell.startswith("'") and LOOKS_LIKE_FORMULA.match(cell) else cell
