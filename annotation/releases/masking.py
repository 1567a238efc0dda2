"""Taking handles, email addresses and phone numbers out of what is published. Names in prose stay."""

import re

EMAIL = re.compile(r"(?<![\w.+@/-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)*\.[^\W\d_]{2,}")
# With a Mastodon server, or as a domain in Bluesky's way.
HANDLE = re.compile(r"(?<![A-Za-z0-9_])[@＠]\w+(?:[.-]\w+)*(?:@\w[\w.-]*\w)?|\b(?<=RT)@\w+")
REDDIT_USER = re.compile(r"(?<!\w)u/[\w-]+")
SITES_WITH_HANDLES_FIRST = r"(?:twitter|x|facebook|instagram|github)\.com|t\.me|telegram\.me|wa\.me"
HANDLE_IN_A_LINK = re.compile(
    rf"((?<=\w)/(?:users?|u|profile|in)/|(?<=\w)/@|at://(?!did:)|\b(?:{SITES_WITH_HANDLES_FIRST})/(?!i/))[\w.@%-]*\w",
    re.IGNORECASE,
)
# Links are matched only so that the digits in them are passed over.
LINK_OR_DIGITS = re.compile(
    r"https?://\S+|(?P<digits>(?<![\w$€£#])(?<!\d[.,/:])"
    r"(?:\+|\(\+?)?\d(?:(?:[ .-]|\) ?|[ -]?\(|\)-)?\d){6,})(?![\w%])"
)
YEAR = r"(?:1[5-9]|20)\d\d"
NOT_A_PHONE_NUMBER = re.compile(
    rf"{YEAR}(?:[ -]{YEAR})+"
    rf"|(?:{YEAR}[.-]\d\d?[.-]\d\d?|\d\d?[.-]\d\d?[.-]{YEAR})(?: \d\d?)?"
    r"|\d(?:[ .]\d{3}){2,}|\d\d(?:[ .]\d{3}){2,}|[\d .]+000|\d+\.\d+"
)


def masked_text(text: str) -> str:
    text = HANDLE.sub("@user", EMAIL.sub("[email]", masked_link(text)))
    return LINK_OR_DIGITS.sub(masked_digits, REDDIT_USER.sub("u/user", text))


def masked_link(link: str) -> str:
    """Also for a post's id, which on Mastodon is an address. The server and number still lead to the post."""
    return HANDLE_IN_A_LINK.sub(r"\1user", link)


def masked_field(value: str) -> str:
    """A field that is one number is a count or an id."""
    return value if value.isdecimal() else masked_text(value)


def masked_digits(found: re.Match[str]) -> str:
    return "[phone]" if found["digits"] and not NOT_A_PHONE_NUMBER.fullmatch(found[0]) else found[0]
