"""Files as researchers and their programs really save them."""

import json

import pandas as pd
import pytest

from annotation.errors import Refused
from tests.importing.helpers import read_content
from xenoweb.commands import predict

ID = "1294030472427835393"
POST = {"id": ID, "text": "Café"}
SAME_POST = {
    "rtweet": f"status_id,text\nx{ID},Café\n",
    "joined by the copy command": f"\ufeffid,text\r\n\ufeffid,text\r\n{ID},Café\r\n\x1a",
    "a list for each column": json.dumps({"id": [ID], "text": ["Café"]}),
    "by row number": json.dumps({"0": POST}),
    "by id": json.dumps({ID: {"text": "Café"}}),
    "lines that were encoded twice": json.dumps(json.dumps(POST)) + "\n",
    "a list that was encoded twice": json.dumps([json.dumps(POST)]),
    "Parquet with bytes": pd.DataFrame([POST | {"text": "Café".encode()}]).to_parquet(),
    "a flattened long tweet": f"id_str,text,extended_tweet,extended_tweet.full_text\n{ID},Ca…,,Café\n",
    "a flattened retweet": f"id_str,text,retweeted_status.id_str,retweeted_status.text\n7,RT…,{ID},Café\n",
    "a flattened tweet from R": f"id_str,text,note_tweet.text,geo,geo.type\n{ID},Café,NA,x,Point\n",
    "Reddit from R": f"id,title,selftext\n{ID},Café,NA\n",
    "an empty full text": f"id,text,full_text\n{ID},Café,\n",
    "a filled full text": f"id,text,full_text\n{ID},Ca…,Café\n",
    "HTML paragraphs": f'id,content\n{ID},<p><span class="a">Caf&eacute;</span></p>\n',
    "MongoDB": json.dumps({"id": {"$numberLong": ID}, "text": "Café"}),
    "filtered by pandas": pd.DataFrame([POST], index=[5]).to_json(),
    "a column for remarks": f"id,sentence,comment\n{ID},Café,hard to say\n",
}


@pytest.mark.parametrize("habit", SAME_POST)
def test_the_post_is_read(tmp_path, habit):
    [record] = read_content(tmp_path, SAME_POST[habit])
    assert (record.source_id, record.text) == (ID, "Café")


UNCLEAR = {
    'in "comment" or in "original_text"': "original_text,comment\nThe post,hard to say\n",
    "row 2: a quotation mark joins several rows": 'id\ttext\n1\t"Go home\n2\tb\n3\tthey said"\n',
    "first row is already a post": "Good morning, all\nGood night\n",
    "all in one column": '"id,text"\n"1,a"\n',
    "formatted text": "{\\rtf1\\ansi id,text\\\n1,a}",
    "web page or XML": "<table><tr><th>text</th></tr></table>",
    "only a pointer": "version https://git-lfs.github.com/spec/v1\nsize 12\n",
    "lists differ in length": json.dumps({"text": ["a", "b"], "label": [1]}),
    "row 3: there is a rater's label, but no post": "id,text,rater,label\n1,a,Expert 1,1\n,,Expert 2,0\n",
    r'in "label" or in "label \(3\)"': "text,label,label\na,1,0\n",
    '"cats" looks like labels': json.dumps({"text": "a", "cats": ["xenophobic"]}),
    "not UTF-8": pd.DataFrame({"text": [b"caf\xe9"]}).to_parquet(),
}


@pytest.mark.parametrize("cause", UNCLEAR)
def test_an_unclear_file_is_refused_with_its_cause(tmp_path, cause):
    with pytest.raises(Refused, match=cause):
        read_content(tmp_path, UNCLEAR[cause])


YES, NO = "xenophobic", "non-xenophobic"
TAXONOMY = {"from_name": "kind", "value": {"taxonomy": [["xenophobic"]]}}
LABELLED = {
    "Prodigy without hashes": ("text,label,answer\na,XENOPHOBIC,reject\nb,XENOPHOBIC,accept\n", [NO, YES]),
    "Prodigy with a rater": ("text,rater,label,answer\na,Ana,XENOPHOBIC,reject\n", [("Ana", NO)]),
    "another answer": ("text,label,answer\na,1,Lima\n", [YES]),
    "lettered raters": ("text,Coder A,Coder B\na,1,0\n", [("Coder A", YES), ("Coder B", NO)]),
    "beside a nested text": (json.dumps({"row": {"text": "a", "label": 1}}), [YES]),
    "beside a nested tweet": (json.dumps({"label": 1, "status": {"id_str": "1", "text": "a"}}), [YES]),
    "a list of annotations": (
        json.dumps({"text": "a", "annotations": [{"annotator": "Ana", "label": 0}]}),
        [("Ana", NO)],
    ),
    "a taxonomy": (
        json.dumps({"data": {"text": "a"}, "annotations": [{"completed_by": 1, "result": [TAXONOMY]}]}),
        [("Rater 1", YES)],
    ),
}


@pytest.mark.parametrize("habit", LABELLED)
def test_the_labels_are_read(tmp_path, habit):
    content, wanted = LABELLED[habit]
    records = read_content(tmp_path, content)
    assert [
        found for one in records for found in [label[:2] for label in one.labels] or [one.label]
    ] == wanted


def test_a_quote_may_be_escaped_with_a_backslash_unless_tabs_part_unquoted_cells(tmp_path):
    assert read_content(tmp_path, 'id,text\n1,"Say \\"go\\" now"\n')[0].text == 'Say "go" now'
    assert read_content(tmp_path, 'id\ttext\n1\tSay \\"go\n')[0].text == 'Say \\"go'


def test_a_missing_value_is_no_id_language_or_platform(tmp_path):
    [record] = read_content(tmp_path, "id,text,lang,platform\n\\N,a,NA,NULL\n")
    assert (record.source_id, record.language, record.platform) == (None, "", "")


def test_posts_from_several_lists_keep_the_lists_names(tmp_path):
    records = read_content(tmp_path, json.dumps({"north": [{"text": "a"}], "south": [{"text": "b"}]}))
    assert [record.fields for record in records] == [{"list": "north"}, {"list": "south"}]


def test_a_bluesky_thread_gives_every_post(tmp_path):
    def node(text, **more):
        return {"post": {"uri": f"at://{text}", "cid": "c", "record": {"text": text}}, **more}

    thread = node("b", parent=node("a"), replies=[node("c", replies=[node("d")])])
    assert [record.text for record in read_content(tmp_path, json.dumps({"thread": thread}))] == list("bacd")


def test_the_first_reply_may_come_late_in_a_file_of_tweets(tmp_path):
    tweets = [{"id_str": "1", "text": "a"}] * 1500 + [
        {"id_str": "2", "text": "b", "in_reply_to_status_id_str": "1"}
    ]
    last = read_content(tmp_path, json.dumps(tweets))[-1]
    assert (last.parent_id, last.fields) == ("1", {})


def test_a_column_of_comments_can_be_the_posts(tmp_path):
    assert read_content(tmp_path, "post_id,comment\n1,Hello\n")[0].text == "Hello"
    assert (
        read_content(tmp_path, "clean_text,comment\nhello,Hello\n", text_column="comment")[0].text == "Hello"
    )


def test_an_id_with_thousands_separators_counts_as_rounded(tmp_path):
    assert read_content(tmp_path, 'id,text\n"1,294,030,472,427,830,000",a\n')[0].source_id is None


def test_a_mastodon_post_is_read_as_a_collection_would_store_it(tmp_path):
    content = '<p>Hi <a href="x">#<span>all</span></a></p><p>Tea &amp; toast &amp;lt;</p>'
    status = {"id": "7", "uri": "https://example.org/7", "content": content, "spoiler_text": "Food"}
    boost = {"id": "8", "uri": "https://example.org/8", "content": "", "spoiler_text": "", "reblog": status}
    records = read_content(tmp_path, json.dumps([status | {"label": 1}, boost]))
    expected = ("https://example.org/7", "Food\n\nHi #all\n\nTea & toast &lt;", "mastodon")
    assert [(record.source_id, record.text, record.platform) for record in records] == [expected] * 2
    assert records[0].label == "xenophobic"


def test_predictions_keep_step_with_a_lone_column_that_has_an_empty_cell(tmp_path):
    content = pd.DataFrame({"text": ["a", "", "b"]}).to_csv(index=False) + "\n"
    assert [record.text for record in read_content(tmp_path, content, every_row=True)] == ["a", "", "b"]


def test_predict_takes_every_option_that_a_refusal_of_its_file_can_name():
    options = {name for parameter in predict.command.params for name in parameter.opts}
    assert options >= {"--text-column", "--sheet", "--encoding", "--no-header", "--plain-quotes"}
