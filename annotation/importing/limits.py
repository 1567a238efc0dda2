"""What an import refuses. docs/import.md states the same figures."""

MAX_FILE_BYTES = 1024**3
MAX_UNPACKED_BYTES = 4 * 1024**3
# A packed file may also grow only this much, once it is past the size below. Text grows about fivefold.
MAX_PACKING_RATIO = 250
ALWAYS_UNPACKED_BYTES = 128 * 1024**2
# A workbook is held in memory while it is read.
MAX_WORKBOOK_BYTES = 1024**3
MAX_WORKBOOK_CELLS = 100_000_000
MAX_ARCHIVE_NESTING = 3
MAX_ROWS = 5_000_000
MAX_COLUMNS = 2_000
MAX_TEXT_LENGTH = 100_000
# One line of a table, or one JSON value outside the outermost list.
MAX_ITEM_LENGTH = 64 * 1024**2
MAX_DEPTH = 200
MAX_FIELD_LENGTH = 10_000
MAX_ID_LENGTH = 1_000
MAX_RATERS = 10_000
MAX_RATER_LENGTH = 150
# These cannot be hidden while they are written, so they all go in with the last transaction.
MAX_LABELS_FOR_EARLIER_POSTS = 250_000
