import bz2
import csv
import gzip
import io
import json
import lzma
import tarfile
from datetime import UTC, datetime
from functools import partial

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotation.errors import Refused
from annotation.importing import limits
from annotation.importing.formats import json_values
from annotation.importing.records import Notes
from tests.importing.helpers import SAMPLES, read_content, zipped

TABLE = 'id,text\n1,"Café, olé"\n2,Señora\n'
POSTS = [("1", "Café, olé"), ("2", "Señora")]
OBJECTS = [{"id": int(number), "text": text} for number, text in POSTS]
ITEMS = json_values.ijson.items
with_one_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150)


@pytest.fixture
def notes():
    return Notes()


@pytest.fixture
def read(tmp_path, notes):
    return partial(read_content, tmp_path, notes=notes)


def pairs(records):
    return [(record.source_id, record.text) for record in records]


def tarred(name, content):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        member = tarfile.TarInfo(name)
        member.size = len(content)
        archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


SAME_POSTS = {
    "old Mac line ends": TABLE.replace("\n", "\r"),
    "separator line": "sep=;\nid;text\n1;Café, olé\n2;Señora\n",
    "bars": "id|text\n1|Café, olé\n2|Señora\n",
    "spaces after commas": 'id, text\n1, "Café, olé"\n2, Señora\n',
    "title that names a column": 'Tweets\n\nid,text\n1,"Café, olé"\n2,Señora\n',
    "joined files": 'id,text\n1,"Café, olé"\nid,text\n2,Señora\n',
    "ids from pandas": 'id,text\n1.0,"Café, olé"\n2.0,Señora\n',
    "separate accents": TABLE.replace("é", "e\u0301"),
    "UTF-16": TABLE.encode("utf-16"),
    "big-endian UTF-16": ("\ufeff" + TABLE).encode("utf-16-be"),
    "UTF-32": TABLE.encode("utf-32"),
    "gzip": gzip.compress(TABLE.encode()),
    "bzip2": bz2.compress(TABLE.encode(), 1),
    "xz": lzma.compress(TABLE.encode()),
    "tar": tarred("./posts.csv", TABLE.encode()),
    "zip from macOS": zipped(
        {"a.csv": TABLE, "__MACOSX/._a.csv": "\0", ".DS_Store": "\0", "README.txt": "Hi"}
    ),
    "indented JSON": json.dumps(OBJECTS, indent=2),
    "wrapped JSON": json.dumps({"count": 2, "posts": OBJECTS}),
    "JSON by column": json.dumps({"id": {"0": 1, "1": 2}, "text": {"0": "Café, olé", "1": "Señora"}}),
    "JSON Lines in UTF-16": "\r\n".join(map(json.dumps, OBJECTS)).encode("utf-16"),
    "workbook with notes": workbook(
        Notes=[["Week 3"]], Data=[["id", "text"], [1, "Café, olé"], [2, "Señora"]]
    ),
}


@pytest.mark.parametrize("form", SAME_POSTS)
def test_the_same_posts_are_read_from_any_form(read, form):
    assert pairs(read(SAME_POSTS[form])) == POSTS


BAD_FILES = {
    "row 3: a quote is never closed": 'id,text\n1,a\n2,"open\n3,c\n',
    "row 2: a quote is not closed": 'id,text\n1,"open\n2,"b"\n',
    "row 2: there are 3 cells": "id,text\n1,one, two\n",
    "row 3: only 1 of the 2 cells": "id,text\n1,one\ntwo\n",
    "line 2: the JSON is broken": '{"text": "a"}\n{"text": "b',
    "broken or cut short .parse error": '[{"text": "a"},',
    "nested too deeply": '{"text": "a", "x": ' + "[" * 100_000,
    "a list or an object": '{"id": 1, "text": ["a"]}',
    "limit is 100,000": "text\n" + "a" * 100_001,
    "file is damaged or cut short .Compressed": gzip.compress(TABLE.encode() * 50)[:-20],
    "file is damaged or cut short .File": zipped({"a.csv": TABLE})[:-30],
    "inside each other": gzip.compress(gzip.compress(gzip.compress(gzip.compress(TABLE.encode())))),
    "holds no CSV": zipped({"photo.jpg": "x"}),
    "is empty": "",
    "holds no posts": "id,text\n",
    "is not text": b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n",
    "first row is already a post": "Good morning\nGood night\n",
    "Several sheets": workbook(One=[["text"], ["a"]], Two=[["text"], ["b"]]),
    'column "coding" looks like labels': "text,coding\na,xeno\nb,not xenophobic\n",
    'label "-1"': "text,label\na,-1\n",
    "could be 02 January 2024 or 01 February 2024": "text,date\na,01/02/2024\n",
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_file_is_refused_with_its_place_and_cause(read, cause):
    with pytest.raises(Refused, match=cause):
        read(BAD_FILES[cause])


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("text\nA\0 post\nNext" + " word" * 50, {}),
        ('[\n{"text": "A post\\ud83d", "score": NaN},\n{"text": "Next\\ud83d\\ude00"}]', {}),
        ('[\n{"text": "\\ude00A post"},\n{"text": "Next"}]', {}),
        (b"text\nA post\xc3\nNext \xc3\xa9\n", {"encoding": "utf_8"}),
    ],
)
def test_a_damaged_character_costs_only_itself(read, notes, content, options):
    first, second = read(content, **options)
    assert (first.text, second.text[:4]) == ("A post", "Next")
    assert [note[:30] for note in notes.sentences()] == ["1 post had a damaged character"]


def test_an_error_or_a_long_cell_costs_only_itself(read, notes):
    assert pairs(read(workbook(One=[["id", "text", "n"], [1, "a", "#DIV/0!"]]))) == [("1", "a")]
    assert read(f"text,html,place\na,{'x' * 200_000},north\n")[0].fields == {"place": "north"}
    assert [note[:18] for note in notes.sentences()] == ["1 cell showed an e", "1 cell was too lon"]


def test_an_error_that_a_spreadsheet_saved_as_csv_is_no_post(read, notes):
    assert pairs(read("id,text\n1,#NAME?\n2,#name\n")) == [("1", ""), ("2", "#name")]
    assert notes.sentences() == ["1 cell showed an error such as #NAME?, and was read as empty (row 2)."]


def test_unpacking_stops_at_its_limit(read, monkeypatch):
    monkeypatch.setattr(limits, "ALWAYS_UNPACKED_BYTES", 1000)
    with pytest.raises(Refused, match="unpacks to more"):
        read(gzip.compress(b"text\n" * 100_000))


def test_a_stray_far_cell_cannot_exhaust_memory(read):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["XFD1048576"] = "text", "stray"
    book.save(saved)
    with pytest.raises(Refused, match="spans more than"):
        read(saved.getvalue())


def test_options_settle_what_the_file_leaves_open(read):
    assert pairs(read("Hello, all\nBye\n", no_header=True)) == [(None, "Hello, all"), (None, "Bye")]
    assert pairs(read("7,a\n8,b\n", no_header=True, text_column="column 2")) == [(None, "a"), (None, "b")]
    assert pairs(read('id\ttext\n1\t"Hi" she said\n', plain_quotes=True)) == [("1", '"Hi" she said')]
    assert pairs(read(BAD_FILES["Several sheets"], sheet="Two")) == [(None, "b")]
    assert pairs(read(TABLE.encode("mac_roman"), encoding="mac_roman")) == POSTS
    assert read("text,label\na,2.0\n", meanings={"2": "xenophobic"})[0].label == "xenophobic"


def test_a_lone_text_column_keeps_its_commas(read):
    texts = ["Well, text, then", "b; c"]
    assert [record.text for record in read("\n".join(["text", *texts]))] == texts


def test_a_post_that_is_just_a_column_name_is_not_taken_for_the_header(read):
    with pytest.raises(Refused, match="no text column among n, words"):
        read("n,words\n1,hello\n2,post\n3,bye\n")


def test_entities_are_decoded_once(read):
    assert read("text\n&amp;lt; &#128512; &#55357;&#56832; &notes; &c\n")[0].text == "&lt; 😀 😀 &notes; &c"


@pytest.mark.parametrize(
    "content",
    [
        "id;text\n1,29403E+18;a\n",
        "id,text\n1294030472427830000,a\n",
        "id,text\n1294030472427835392.0,a\n",
        '{"id": 1.294030472427835e18, "text": "a"}',
        workbook(One=[["id", "text"], [1294030472427835393, "a"]]),
    ],
    ids=["exponent", "zeros", "point", "JSON", "Excel"],
)
def test_an_id_that_lost_digits_is_not_used(read, notes, content):
    assert pairs(read(content)) == [(None, "a")]
    assert "rounded" in notes.sentences()[0]


def test_labels_may_be_spelled_in_many_ways(read):
    yes, no = ["1.0", "TRUE", " yes", "Xenophobic"], ["0.0", "False", "No", "Not xenophobic", "NON_XENO"]
    records = read("text,label\n" + "".join(f"a,{value}\n" for value in [*yes, *no, ""]))
    assert [record.label for record in records] == ["xenophobic"] * 4 + ["non-xenophobic"] * 5 + [""]


def test_an_unused_column_of_ones_and_zeros_is_reported(read, notes):
    read("text,hateful,retweet_count\na,1,0\nb,0,1\n")
    assert [sentence[:21] for sentence in notes.sentences()] == ['The column "hateful" ']


def test_each_numbered_column_is_one_rater(read):
    (record,) = read("text,Expert 1,Expert 2,Expert 3\na,1,,unsure\n")
    assert [label[:2] for label in record.labels] == [("Expert 1", "xenophobic"), ("Expert 3", "unsure")]


def test_a_label_that_first_appears_late_in_json_is_kept(read):
    assert read('{"text": "a"}\n' * 1500 + '{"text": "b", "label": true}')[-1].label == "xenophobic"


@pytest.mark.parametrize(
    "written",
    [
        *("2021-06-27T15:00:00Z", "2021-06-27 17:00+0200", "2021/06/27 15:00", "27.06.2021 15:00"),
        *("6/27/2021 3:00 PM", "6/27/21 15:00", "27 June 2021 15:00", "Jun 27, 2021, 3:00 PM"),
        *(
            "Sun, 27 Jun 2021 17:00:00 GMT+2",
            "27-Jun-2021 15:00",
            "1624806000",
            "44374.625",
            "2021-06-27 11:00:00 EDT",
            "1624806000000",
        ),
        "2021-06-27 15:00:00 UTC",
    ],
)
def test_unambiguous_dates_agree(read, written):
    assert read(f"text\tdate\na\t{written}\n")[0].posted_at == datetime(2021, 6, 27, 15, tzinfo=UTC)


@pytest.mark.parametrize("written", ["June 2021", "yesterday", "31/02/2021", "2021", "27 June 2021 3pm XYZ"])
def test_an_unreadable_date_is_refused(read, written):
    with pytest.raises(Refused, match="row 2: the date"):
        read(f"text,date\na,{written}\n")


def test_other_dates_or_an_option_settle_the_order(read):
    assert read("text,date\na,01/02/2024\nb,13/02/2024\n")[0].posted_at.month == 2
    assert read("text,date\na,01/02/2024\n", date_order="mdy")[0].posted_at.month == 1


def test_a_retweet_counts_as_its_original(read):
    original = {"id_str": "7", "text": "Cut…", "extended_tweet": {"full_text": "Cut no more"}}
    assert pairs(read(json.dumps({"id_str": "8", "text": "RT", "retweeted_status": original}))) == [
        ("7", "Cut no more")
    ]


def test_labels_beside_a_tweets_own_fields_are_kept(read):
    tweets = [
        {"id_str": "7", "full_text": "a", "label": ["xeno"]},
        {"conversation_id": 1, "tweet": "b", "label": 1},
    ]
    for tweet in tweets:
        (record,) = read(json.dumps(tweet))
        assert record.text and record.label == "xenophobic"


def test_only_posts_are_read_from_an_x_archive(read):
    posts = (SAMPLES / "archive-tweets.js").read_bytes()
    assert (
        len(read(zipped({"data/tweets.js": posts, "data/direct-messages.js": '[{"text": "private"}]'}))) == 1
    )


def test_every_row_is_kept_for_predictions(read):
    records = read("id,text,label,date\n1,a,maybe,soon\n2,,,\n1,a,,\n", every_row=True)
    assert pairs(records) == [("1", "a"), ("2", ""), ("1", "a")]


post_texts = st.text(st.sampled_from("ab \"',;|\t\né😀{[\\"), min_size=1).map(lambda text: f"x{text}x")


@with_one_folder
@given(
    st.lists(post_texts, min_size=1, max_size=6),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-16"]),
)
def test_any_table_that_was_written_properly_is_read_back(read, texts, separator, encoding):
    written = io.StringIO()
    csv.writer(written, delimiter=separator).writerows([("id", "text"), *enumerate(texts)])
    assert [record.text for record in read(written.getvalue().encode(encoding))] == texts


@with_one_folder
@given(st.lists(post_texts, min_size=1, max_size=6), st.integers(8, 60), st.sampled_from([None, 1]))
def test_json_is_read_whole_wherever_its_blocks_end(read, monkeypatch, texts, block, indent):
    monkeypatch.setattr(json_values.ijson, "items", partial(ITEMS, buf_size=block))
    content = json.dumps([{"text": text, "n": -1.5e10, "ok": False} for text in texts], indent=indent)
    assert [record.text for record in read(content)] == texts


@settings(with_one_folder, max_examples=400)
@given(st.sampled_from(sorted(SAMPLES.glob("*.*"))), st.data())
def test_a_damaged_sample_is_read_or_refused_but_never_crashes(read, sample, data):
    content = sample.read_bytes()
    start = data.draw(st.integers(0, len(content)))
    damaged = (
        content[:start] + data.draw(st.binary(max_size=3)) + content[start + data.draw(st.integers(0, 3)) :]
    )
    try:
        assert all("\0" not in record.text for record in read(damaged))
    except Refused as refusal:
        assert "\n" not in str(refusal)


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "rows",
    [["text", "One\rtwo\r\rthree", '"Four\rfive"'], ["text,id", "One\rtwo\r\rthree,1", '"Four\rfive",2']],
)
def test_a_carriage_return_that_pandas_left_unquoted_stays_in_its_text(read, rows, ending):
    records = read((ending.join(rows) + ending).encode())
    assert [record.text.split() for record in records] == [["One", "two", "three"], ["Four", "five"]]
    assert not any("\ufffe" in record.text for record in records)
