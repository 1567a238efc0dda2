"""The texts that teach stance: whether the writer is hostile to a group."""

import pandas as pd

from modeling.features.build.corpus import Corpus
from modeling.features.build.sources import TRAIN
from modeling.features.build.swaps import insults_to_outsiders, mistyped, set_abroad, with_outsiders

# Measuring Hate's raters often let "go back to Somalia" pass, and the other files' were never asked.
_MIGRATION = (
    r"migra|refugee|foreign|asylum|illegal|alien|deport|border|the wall|a wall|own countr|your countr"
    r"|(?:go|goes|going|send \w+|sent|ship \w+) (?:back|home)|back (?:to )?where|speak english"
)
_GROUPS = (
    r"muslim|islam|jew|zionis|arab|black|white|nigg|negro|asian|chin[aek]|mexic|latin|hispanic|afric|indian"
    r"|paki|somali|russia|polish|gyps|gay|fag|lesbian|trans|queer|women|females|retard|christian|race"
)
_PLACES = (
    r"\b(?:mexic|chinese|china|india|asian|african?|arab|italian|irish|french|german|japan|korean|thai|cuba"
    r"|brazil|puerto|latin[oa]|spanish|greek|russian|polish|canad|vietnam|filipin|persian|nigeria|country)"
)
_CALM = {
    "tweeteval-sentiment": "label != 'negative'",
    "tweeteval-emotion": "label != 'anger'",
    "tweeteval-offensive": "label == '0'",
    "goemotions": "ekman not in ('anger', 'disgust')",
}
_POSTS_ABROAD = 3_500
_MISTYPED_SHARE = 0.25
_JOINED_POSTS = 12_000


def stance_table(corpus: Corpus, written: pd.DataFrame) -> pd.DataFrame:
    measuring_hate, dynahate, _davidson = (source.rows(corpus) for source in TRAIN["hate-speech"])
    is_clear = (measuring_hate["target"] == 1) | ~_mentions(measuring_hate, _MIGRATION)
    everyday = _everyday(corpus)
    hate_data = pd.concat([dynahate, measuring_hate[is_clear]])
    insults = corpus.table("tweeteval-offensive").query("label == '1'")
    calm = pd.concat(
        [corpus.table("tweets-100k"), *(corpus.table(file).query(_CALM[file]) for file in _CALM)]
    )
    swapped = [
        # Twice, because the harmless ones are fewer.
        with_outsiders(pd.concat([hate_data, dynahate.query("target == 0")])),
        insults_to_outsiders(insults),
        mistyped(written.query("not held_out").sample(frac=_MISTYPED_SHARE, random_state=0)),
        set_abroad(calm[~_mentions(calm, _MIGRATION)], _POSTS_ABROAD).assign(target=0.0),
    ]
    return pd.concat([hate_data, everyday, *swapped, written, _joined(written, everyday)])


def _everyday(corpus: Corpus) -> pd.DataFrame:
    """Nearly every text of the hate data names a group. These show that anger or a name is no hostility."""
    tables = []
    for file, condition in _CALM.items():
        table = corpus.table(file)
        tables.append(table[table.index.isin(table.query(condition).index) | ~_mentions(table, _GROUPS)])
    # Tweets that came with an emoji, nearly all of them cheerful.
    tweets = corpus.table("tweets-100k")
    rows = pd.concat([*tables, tweets[_mentions(tweets, f"{_PLACES}|{_GROUPS}")]])
    return rows[~_mentions(rows, _MIGRATION)].assign(target=0.0)


def _joined(written: pd.DataFrame, everyday: pd.DataFrame) -> pd.DataFrame:
    """Half of the long texts in the hate data are hateful, so length alone would sound hostile."""
    written, everyday = (table.query("not held_out") for table in (written, everyday))

    def some(table: pd.DataFrame, count: int, seed: int) -> pd.DataFrame:
        short = table[table["plain"].str.len() < 130]
        return short.sample(count, replace=True, random_state=seed, ignore_index=True)

    third = _JOINED_POSTS // 3
    main = pd.concat([some(written, 2 * third, 0), some(everyday, third, 1)], ignore_index=True)
    padding = some(everyday, len(main), 2)["plain"]
    texts = (main["plain"] + " " + padding).where(main.index % 2 == 0, padding + " " + main["plain"])
    return main[["target", "kind"]].assign(plain=texts, held_out=False, passes=1)


def _mentions(table: pd.DataFrame, words: str) -> pd.Series:
    return table["plain"].str.contains(words, case=False)
