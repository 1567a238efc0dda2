from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from annotation.access import study_page
from annotation.codebook.actions import SETTLING_JOB, add_questions, set_codebook
from annotation.codebook.book import Codebook, Question
from annotation.codebook.definition import as_definition, revised
from annotation.codebook.forms import DISPUTES, EMPTY_ROWS, KINDS, WHENS, QuestionEditor, VersionForm
from annotation.codebook.starter import STARTER_QUESTIONS
from annotation.codebook.stored import codebook_of
from annotation.errors import Refused
from annotation.models import Job, Member, Role
from annotation.pages import page, refusal_as_message, refusal_on, submitted


@study_page(Role.ADMIN)
def codebook(request: HttpRequest, member: Member) -> HttpResponse:
    book = codebook_of(member.study)
    return page(
        request,
        member,
        "codebook/codebook.html",
        questions=[
            (asked, KINDS[asked.kind], WHENS[asked.when], DISPUTES[asked.disputes]) for asked in book.in_use
        ],
        retired=[question for question in book.questions if question.retired],
        starters=[starter for starter in STARTER_QUESTIONS if not book.question_named(starter["name"])],
        job=member.study.jobs.filter(kind=SETTLING_JOB, state__in=Job.UNFINISHED).first(),
    )


@require_POST
@study_page(Role.ADMIN)
def add_starter(request: HttpRequest, member: Member) -> HttpResponse:
    book = codebook_of(member.study)
    ticked = [starter for starter in STARTER_QUESTIONS if starter["name"] in request.POST.getlist("starter")]
    with refusal_as_message(request):
        if not ticked:
            raise Refused("Tick the questions that you want to add.")
        new = [starter for starter in ticked if not book.question_named(starter["name"])]
        add_questions(study=member.study, by=member, questions=new)
    return redirect("codebook", member.study_id)


@study_page(Role.ADMIN)
def edit_question(request: HttpRequest, member: Member, number: int | None = None) -> HttpResponse:
    data = submitted(request)
    wants_rows = data is not None and "more" in data
    if wants_rows and data.get("option-TOTAL_FORMS", "").isdecimal():
        data = data.copy()
        data["option-TOTAL_FORMS"] = int(data["option-TOTAL_FORMS"][:4]) + EMPTY_ROWS
    editor = editor_for(data, member, number)
    if not wants_rows and editor.is_valid():
        with refusal_on(editor.form):
            based_on = editor.form.cleaned_data["based_on"]
            set_codebook(study=member.study, by=member, definition=editor.definition(), based_on=based_on)
            messages.success(request, "The question is saved.")
            return redirect("codebook", member.study_id)
    return page(request, member, "codebook/question.html", editor=editor, **previewed(editor))


@require_POST
@study_page(Role.ADMIN)
def preview_question(request: HttpRequest, member: Member, number: int | None = None) -> HttpResponse:
    return page(
        request, member, "codebook/preview.html", **previewed(editor_for(request.POST, member, number))
    )


@require_POST
@study_page(Role.ADMIN)
def arrange_question(request: HttpRequest, member: Member, number: int) -> HttpResponse:
    """Move a question up, retire it, or ask it again."""
    version = version_seen(request.POST, member)
    book = codebook_of(member.study, version)
    question = numbered(book, number)
    place, questions = book.questions.index(question), as_definition(book)["questions"]
    if "up" in request.POST:
        above = [index for index, other in enumerate(book.questions[:place]) if not other.retired]
        questions.insert(max(above, default=0), questions.pop(place))
    else:
        questions[place]["retired"] = "retire" in request.POST
    with refusal_as_message(request):
        set_codebook(study=member.study, by=member, definition={"questions": questions}, based_on=version)
    return redirect("codebook", member.study_id)


def editor_for(data: Any, member: Member, number: int | None) -> QuestionEditor:
    version = version_seen(data, member)
    book = codebook_of(member.study, version)
    return QuestionEditor(data, book, None if number is None else numbered(book, number), version)


def version_seen(data: Any, member: Member) -> int:
    form = VersionForm(data)
    return form.cleaned_data["based_on"] if form.is_valid() else member.study.guidelines_version


def numbered(book: Codebook, number: int) -> Question:
    for question in book.questions:
        if question.id == number:
            return question
    raise Http404


def previewed(editor: QuestionEditor) -> dict[str, Any]:
    """The question as it would be saved, or what is still missing."""
    if not editor.form.is_bound:
        return {"question": editor.question}
    if not editor.is_valid():
        return {}
    try:
        return {
            "question": revised(editor.codebook, editor.definition()).question_named(
                editor.form.cleaned_data["name"]
            )
        }
    except Refused as refusal:
        return {"missing": str(refusal)}
