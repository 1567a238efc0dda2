import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.codebook.book import Codebook
from annotation.codebook.definition import as_definition, revised
from annotation.codebook.starter import STARTER_QUESTIONS
from annotation.codebook.stored import dumped, loaded
from annotation.errors import Refused

TARGET = {
    "name": "target",
    "text": "Against whom?",
    "kind": "multiple",
    "options": ["A", "B", "C"],
    "when": "xenophobic",
}
SCALE = {"name": "intensity", "text": "How strong?", "kind": "scale", "options": ["1", "2", "3"]}


def book(*questions, old=None):
    return revised(old or Codebook(), {"questions": list(questions)})


def settled(codebook, label, *given, decided=None, since=()):
    by_id = codebook.by_id
    found = codebook.settle(label, [*map(by_id, given)], decided and by_id(decided), [*map(by_id, since)])
    return codebook.by_name(found.answers), [question.name for question in found.disputed]


def test_a_definition_is_printed_as_it_was_written():
    assert as_definition(book(TARGET, SCALE)) == {"questions": [TARGET, SCALE]}


def test_the_starter_set_survives_printing_and_storing():
    starter = book(*STARTER_QUESTIONS)
    assert revised(starter, as_definition(starter)) == loaded(dumped(starter)) == starter


def test_answers_are_read_in_any_letter_case_and_order():
    codebook = book(TARGET, SCALE)
    answers = codebook.by_id({"Target": ["c", " a", "C"], "intensity": 2})
    assert codebook.by_name(answers) == {"target": ["A", "C"], "intensity": "2"}


@pytest.mark.parametrize(
    ("named", "cause"),
    [
        ({"target": ["D"]}, "“D” is not an option"),
        ({"intensity": ["1", "2"]}, "exactly one"),
        ({"x": "1"}, "no question"),
    ],
)
def test_a_wrong_answer_is_refused(named, cause):
    with pytest.raises(Refused, match=cause):
        book(TARGET, SCALE).by_id(named)


@pytest.mark.parametrize(
    ("options", "read"),
    [
        ([{"name": "Z", "was": ["A"]}, "B", "C"], ["Z", "C"]),
        ([{"name": "C", "was": ["A"]}, "B"], ["C"]),
        (["B", "C"], ["A", "C"]),
        ([{"name": "B", "was": ["A"]}, {"name": "A", "was": ["B"]}, "C"], ["B", "C"]),
    ],
    ids=["renamed", "merged", "left out", "swapped"],
)
def test_answers_follow_their_option(options, read):
    old = book(TARGET)
    new = book(TARGET | {"options": options}, old=old)
    assert new.by_name(old.by_id({"target": ["A", "C"]})) == {"target": read}
    assert revised(new, as_definition(new)) == new


def test_an_older_file_still_knows_a_renamed_option_and_question():
    new = book(
        TARGET | {"name": "whom", "was": ["target"], "options": [{"name": "Z", "was": ["A"]}]},
        old=book(TARGET),
    )
    assert new.by_name(new.by_id({"target": ["A"]})) == {"whom": ["Z"]}


def test_a_step_that_is_left_out_keeps_its_place_on_the_scale():
    [scale] = book(SCALE | {"options": ["1", "3", "4"]}, old=book(SCALE)).questions
    assert [(option.name, option.retired) for option in scale.options] == [
        ("1", False),
        ("2", True),
        ("3", False),
        ("4", False),
    ]


NAMES = st.sampled_from("ABCDEF")


@given(st.lists(st.dictionaries(NAMES, st.lists(NAMES, max_size=2), min_size=1), max_size=6))
def test_no_series_of_changes_loses_an_answer(changes):
    codebook = book(TARGET)
    ids = set()
    for change in changes:
        ids |= {option.id for option in codebook.questions[0].options}
        options = [{"name": name, "was": was} for name, was in change.items()]
        try:
            codebook = book(TARGET | {"options": options}, old=codebook)
        except Refused as refusal:
            assert "both take the place" in str(refusal)
        [question] = codebook.questions
        assert all(len(question.chosen(number)) == 1 for number in ids)
        assert all(question.option_named(option.name) == option for option in question.options)


@pytest.mark.parametrize(
    ("questions", "cause"),
    [
        ([TARGET, TARGET | {"name": "TARGET"}], "Names must differ"),
        ([TARGET | {"options": ["A", "a"]}], "Names must differ"),
        ([TARGET | {"kind": "many"}], "single, multiple, scale, text"),
        ([TARGET | {"when": "sometimes"}], "xenophobic, non-xenophobic"),
        ([TARGET | {"option": []}], "unknown key “option”"),
        ([TARGET | {"name": "Label"}], "means something else"),
        ([TARGET | {"options": "A, B"}], "needs a list"),
        ([TARGET | {"options": [str(n) for n in range(101)]}], "101 options, and can have at most 100"),
        ([SCALE | {"name": f"q{n}"} for n in range(31)], "31 questions, and can have at most 30"),
        ([SCALE | {"options": ["1"]}], "at least two"),
        ([SCALE | {"kind": "text"}], "cannot have options"),
        (["target"], "must be an object"),
    ],
)
def test_a_faulty_definition_names_its_fault(questions, cause):
    with pytest.raises(Refused, match=cause):
        book(*questions)


def test_a_difference_goes_to_a_reviewer_and_the_rest_is_settled():
    given = [{"target": ["A"], "intensity": "1"}, {"target": ["A", "B"], "intensity": "1"}, {"target": ["A"]}]
    assert settled(book(TARGET, SCALE), "xenophobic", *given) == ({"intensity": "1"}, ["target"])
    assert settled(book(TARGET, SCALE), "non-xenophobic", *given) == ({"intensity": "1"}, [])


def test_a_majority_settles_each_option_and_a_tie_does_not():
    codebook = book(TARGET | {"disputes": "majority"}, SCALE | {"disputes": "majority"})
    given = [
        {"target": ["A", "C"], "intensity": "1"},
        {"target": ["A", "B"], "intensity": "2"},
        {"target": ["B"], "intensity": "3"},
    ]
    assert settled(codebook, "xenophobic", *given) == ({"target": ["A", "B"]}, ["intensity"])
    assert settled(codebook, "xenophobic", *given[:2]) == ({}, ["target", "intensity"])


def test_a_decision_stands_until_a_later_answer_contradicts_it():
    one, two = {"intensity": "1"}, {"intensity": "2"}
    assert settled(book(SCALE), "xenophobic", one, two, decided=two, since=[two]) == (two, [])
    assert settled(book(SCALE), "xenophobic", one, two, decided=two, since=[one]) == ({}, ["intensity"])
