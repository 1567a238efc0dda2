import io
import json

import pytest

from annotation.errors import Refused
from annotation.importing.options import Options
from annotation.importing.preview import preview_file
from tests.importing.helpers import read_content, zipped

OPENING = "Fish & chips with our new neighbours, " * 7
CUT = OPENING.replace("&", "&amp;").strip() + "…"


def tweet(number, text, time="10:00:00"):
    fields = {"id_str": str(number), "full_text": text, "created_at": f"Mon May 01 {time} +0000 2023"}
    return {"tweet": fields}


def long_post(text, time="10:00:00"):
    return {"noteTweet": {"noteTweetId": "9", "createdAt": f"2023-05-01T{time}.000Z", "core": {"text": text}}}


def archive(tweets, long_posts):
    return zipped(
        {
            "data/tweets.js": "window.YTD.tweets.part0 = " + json.dumps(tweets),
            "data/note-tweet.js": "window.YTD.note_tweet.part0 = " + json.dumps(long_posts),
        }
    )


def texts_in(folder, tweets, long_posts):
    return [record.text for record in read_content(folder, archive(tweets, long_posts))]


@pytest.mark.parametrize(
    ("cut", "whole"),
    [
        (CUT, OPENING + "the end"),
        (CUT + " https://t.co/abc", OPENING + "the end"),
        ("@one @two " + CUT, "@one @two " + OPENING + "the end"),
    ],
)
def test_a_long_post_gets_its_whole_text(tmp_path, cut, whole):
    assert texts_in(tmp_path, [tweet(1, cut)], [long_post(OPENING + "the end", "09:59:59")]) == [whole]


def test_long_posts_are_told_apart_by_their_time_and_their_start(tmp_path):
    tweets = [tweet(1, CUT), tweet(2, "Then…"), tweet(3, CUT, "10:05:00"), tweet(4, "Fish"), tweet(5, "…")]
    wholes = [OPENING + "one", "Then " + OPENING + "two", OPENING + "edited"]
    long_posts = [long_post(wholes[2], "10:05:00"), long_post(wholes[1]), long_post(wholes[0])]
    assert texts_in(tmp_path, tweets, long_posts) == [*wholes, "Fish", "…"]


@pytest.mark.parametrize("long_posts", [[], [{"noteTweet": {"core": 1}}], ["odd"]])
def test_an_archive_without_usable_long_posts_is_read(tmp_path, long_posts):
    assert texts_in(tmp_path, [tweet(1, "Wait…")], long_posts) == ["Wait…"]


def test_the_preview_shows_the_whole_text(study):
    file = io.BytesIO(archive([tweet(1, CUT)], [long_post(OPENING + "the end")]))
    preview = preview_file(study, file, "x.zip", Options())
    assert [record.text for record in preview.records] == [OPENING + "the end"]


def test_the_file_of_long_posts_is_refused_without_the_posts(tmp_path):
    with pytest.raises(Refused, match="together with tweets"):
        read_content(tmp_path, "window.YTD.note_tweet.part0 = " + json.dumps([long_post(OPENING)]))
