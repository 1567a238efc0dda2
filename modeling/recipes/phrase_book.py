"""The phrases that a study's patterns may quote, and the form in which each may vote."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from modeling.features import PostFeatures
from modeling.features.words import PAUSES
from modeling.patterns import Item
from modeling.recipes.candidates import (
    CODE_WORD_SHARE,
    GUARD,
    GUARDED_ODDS,
    HINT,
    MIN_LABELLED,
    MIN_ORDINARY_WORD_POSTS,
    MIN_POSTS,
    SHARE,
    Candidate,
    Counts,
    Evidence,
    telling_phrases,
)
from modeling.recipes.columns import phrase_column
from modeling.recipes.material import Material
from modeling.recipes.naming import Naming
from modeling.recipes.phrases import (
    Phrase,
    chance_runs,
    common_phrases,
    commonest_wordings,
    contains_any,
    fragments,
    phrase_table,
)
from modeling.recipes.settings import Settings
from modeling.recipes.shipped import Sentences
from modeling.recipes.typed import Typed
from modeling.recipes.vocabulary import PRESENT, banned_families, family

LONGEST_PHRASE = 4
# Every telling word is tried behind dozens of small ones, and some of those pairs do better by chance.
SMALL_WORD_CHANCE = 1e-5
# A name in so many posts that are labelled xenophobic is one of the study's targets.
MIN_TARGET_POSTS = 50


class PhraseBook:
    """Rows are the labelled posts, the unlabelled ones and the counterexamples. It depends on no label."""

    def __init__(self, material: Material, shipped: Sentences, settings: Settings) -> None:
        self._written: tuple[Sequence[PostFeatures], Sequence[str]] = (shipped.features, shipped.texts)
        if material.texts:
            self._written = ([*material.posts, *shipped.features], [*material.texts, *shipped.texts])
        self.naming = Naming(material.reader, material.languages, *self._written)
        self.typed = Typed(material, settings)
        self._banned_patterns = banned_families(settings.banned_patterns)

        common = common_phrases(material.posts, LONGEST_PHRASE, MIN_LABELLED)
        whole = [phrase for phrase in common if self._is_whole(phrase)]
        # By the study's own posts: there “people died” may be nothing but the end of a hashtag.
        usage = (material.posts, material.texts) if material.texts else self._written
        whole = sorted(set(whole) - chance_runs(whole, *usage) - fragments(whole, *usage))
        self.phrases = [one for one in dict.fromkeys([*self.typed.added, *whole]) if not self.is_banned(one)]
        rows = [*material.posts, *material.unlabelled, *shipped.features]
        self._table = sparse.csc_array(phrase_table(rows, self.phrases), dtype=np.float32)
        numbers = {phrase: number for number, phrase in enumerate(self.phrases)}
        rests = [numbers.get(one[1:], -1) if self.naming.is_small(one[0]) else -1 for one in self.phrases]
        self._without_small_word = np.array(rests, dtype=int)

    def is_banned(self, phrase: Phrase) -> bool:
        """A ban on either of a phrase's patterns covers both."""
        says = _says(phrase)
        return contains_any(phrase, self.typed.banned) or bool(
            self._banned_patterns and self._banned_patterns & {family([says]), family([says, GUARD])}
        )

    def candidates(self, evidence: Evidence, guard: np.ndarray) -> list[Candidate]:
        """An admin's phrases first, then those that match most posts, the longest first."""
        counts = evidence.count(self._table, evidence.is_post)
        alone = telling_phrases(evidence, self._table, SHARE)
        guarded_share = min(SHARE, expit(logit(counts.usual) + np.log(GUARDED_ODDS)))
        guarded = telling_phrases(evidence, self._table, guarded_share, among=guard)
        labelled = evidence.count(self._table, evidence.is_labelled)
        is_overwhelming = labelled.surely_above(CODE_WORD_SHARE)
        prices = 2 / (np.abs(counts.contrasts) + 0.3)
        is_added = np.array([phrase in self.typed.added for phrase in self.phrases], dtype=bool)
        numbers = np.flatnonzero((alone | guarded) & self._needs_every_word(counts) | is_added).tolist()
        numbers.sort(key=lambda one: (not is_added[one], -counts.posts[one], -len(self.phrases[one])))
        self.naming.read(self.phrases[number] for number in numbers)

        candidates = []
        for number in numbers:
            phrase = self.phrases[number]
            rows = self._table.indices[self._table.indptr[number] : self._table.indptr[number + 1]]
            if is_added[number]:
                candidates += self._added(phrase, rows, evidence, guard)
            elif self._is_chance_word(phrase, counts.posts[number], is_overwhelming[number]):
                continue
            elif alone[number] and self._may_stand_alone(phrase):
                candidates.append(Candidate((_says(phrase),), rows, 1, prices[number]))
            elif guarded[number]:
                is_hint = self._is_hint(phrase, labelled.xenophobic[number], is_overwhelming[number])
                # The teacher's labels cannot show that a harmless word tells anything.
                if not is_hint or labelled.xenophobic[number] >= MIN_POSTS:
                    conditions, most = (_says(phrase), GUARD), HINT if is_hint else np.inf
                    candidates.append(Candidate(conditions, rows[guard[rows]], 1, prices[number], most))
        return candidates

    def wordings(self, columns: set[str]) -> dict[Phrase, str]:
        """The phrases that have these columns, and how each is written."""
        used = [phrase for phrase in self.phrases if phrase_column(phrase) in columns]
        written = commonest_wordings(used, *self._written) | self.typed.added
        return {phrase: written.get(phrase, " ".join(phrase)) for phrase in used}

    def _needs_every_word(self, counts: Counts) -> np.ndarray:
        """“Your country” says more than “country” does, but “to illegal” no more than “illegal”."""
        rests = self._without_small_word
        shares = (counts.xenophobic[rests] + counts.usual) / (counts.posts[rests] + 1)
        return (rests < 0) | (counts.chance(usual=shares) < SMALL_WORD_CHANCE)

    def _is_chance_word(self, phrase: Phrase, posts: float, is_overwhelming: bool) -> bool:
        """An ordinary word in few posts, or one such as “law” or “don't want” that gives no reason."""
        content = [word for word in self.naming.main_words(phrase) if not self.naming.is_negation(word)]
        if len(content) != 1 or not self.naming.is_ordinary(content[0]):
            return False
        return posts < MIN_ORDINARY_WORD_POSTS or not (is_overwhelming or self.naming.is_apt(content[0]))

    def _may_stand_alone(self, phrase: Phrase) -> bool:
        """Not a name, nor one word of the dictionary: protests are “violent” too, and films have “aliens”."""
        content = self.naming.main_words(phrase)
        is_ambiguous = len(content) == 1 and self.naming.is_known(content[0])
        return not (is_ambiguous or self.naming.only_names(phrase))

    def _is_hint(self, phrase: Phrase, xenophobic_posts: float, is_overwhelming: bool) -> bool:
        """A name in few posts is, and so is “country”. “Filthy” is not, nor is “make China pay”."""
        content = self.naming.main_words(phrase)
        if is_overwhelming and len(content) > 1 and not all(map(self.naming.is_name, content)):
            return False
        if self.naming.only_names(phrase):
            return xenophobic_posts < MIN_TARGET_POSTS
        return not any(map(self.naming.is_loaded, content))

    def _added(
        self, phrase: Phrase, rows: np.ndarray, evidence: Evidence, guard: np.ndarray
    ) -> list[Candidate]:
        """It pays no price, and needs only a few labelled posts. It may excuse, unless it is an insult."""
        conditions: tuple[Item, ...] = (_says(phrase),)
        if only_names := self.naming.only_names(phrase):
            conditions, rows = (*conditions, GUARD), rows[guard[rows]]
        labels = evidence.targets[rows[evidence.is_labelled[rows]]]
        if len(labels) < MIN_LABELLED:
            return []
        sign = int(np.sign(labels.mean() - evidence.targets[evidence.is_labelled].mean()))
        may_vote = sign > 0 or (sign < 0 and not only_names and not self.naming.is_insult(phrase))
        return [Candidate(conditions, rows, sign, 0, HINT if only_names else np.inf)] if may_vote else []

    def _is_whole(self, phrase: Phrase) -> bool:
        """False for “of the”, and for “illegal and”, which only looks like more than “illegal”."""
        last = phrase[-1]
        return not (self.naming.is_small(last) or self.naming.is_negation(last) or set(PAUSES) & set(phrase))


def _says(phrase: Phrase) -> Item:
    return Item(phrase_column(phrase), ">", PRESENT)
