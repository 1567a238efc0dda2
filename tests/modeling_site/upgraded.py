"""Runs inside the upgraded site's own process."""

from django.utils import timezone

from annotation.jobs import queue, runner, upkeep
from annotation.models import Member, Suggestion, SuggestionPattern
from annotation.posts.explanation import explanations_for
from modeling.site.models import Setup, StoredFeatures, Version
from tests.modeling_site.steps import send


def check():
    admin = Member.objects.get(name="Admin")
    study, old = admin.study, Version.objects.get()

    def work():
        upkeep.run_periodic_tasks()
        while job := queue.ready_jobs().first():
            runner.run(job.id)
        study.refresh_from_db()

    pattern = old.patterns.get(number=0)
    assert f"{old.metrics['f1']['value']:.3f}" in send(admin, "get", "version", 1).text
    assert "cannot read new text" in send(admin, "get", "model").text
    assert "cannot read new text" in send(admin, "post", "api-try-text", text="Hello").json()["detail"]
    assert pattern.sentence in send(admin, "get", "pattern", pattern.key).text
    assert SuggestionPattern.objects.get(number=0).key == pattern.key
    opinions = Suggestion.objects.filter(version=1)
    assert opinions.exclude(held_out_label="").count() == len(old.held_out())
    post = opinions.filter(patterns__startswith=" 0 ", post__in=old.held_out()).first().post
    lines = explanations_for(admin, [post])[post.id].lines
    assert lines and all(line.sentence == line.pattern.sentence for line in lines)

    work()
    new = Version.objects.active(study)
    assert (new.number, new.automatic, new.recipe) == (2, True, old.recipe)
    assert (new.learned_from["posts"], new.learned_from["y"]) == (
        old.learned_from["posts"],
        old.learned_from["y"],
    )
    assert new.settings.items() >= old.settings.items()

    Setup.objects.write(study, tidy_after=timezone.now())
    work()
    assert not StoredFeatures.objects.filter(version=old.feature_version).exists()
    assert opinions.count() == Suggestion.objects.of(study).count() == study.post_count
    send(admin, "post", "version-activate", 1)
    work()
    work()
    assert (study.model_version, Version.objects.count()) == (1, 2)
    print("checked")
