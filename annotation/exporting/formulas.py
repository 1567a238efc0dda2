"""Keeping the text of a CSV cell from running as a formula in a spreadsheet."""

import re

# Apostrophes count too, so that `restore` can tell the one that was added from those that were there.
LOOKS_LIKE_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[-=+@－＝＋＠])")


def defuse(text: str) -> str:
    return "'" + text if LOOKS_LIKE_FORMULA.match(text) else text


def restore(cell: str) -> str:
    """The exact inverse of `defuse`."""
    return cell[1:] if cell.startswith("'") and LOOKS_LIKE_FORMULA.match(cell) else cell
