"""Short ways to put people, posts and labels into the test database."""

import uuid

from django.contrib.auth.models import User
from django.test import Client

from annotation.batches.actions import create_batches
from annotation.batches.plan import Plan
from annotation.labelling.actions import save_label
from annotation.models import Label, Post, Suggestion, SuggestionPattern
from annotation.people.members import add_member
from annotation.posts.identity import fingerprint, split_key
from annotation.posts.state import refresh_states
from annotation.posts.text_search import folded_text

PASSWORD = "a long test password"


def join(study, name, *roles, group="other"):
    user = User.objects.create_user(name.lower().replace(" ", ""), password=PASSWORD, first_name=name)
    return add_member(study=study, user=user, roles=roles, group=group)


def client_of(member):
    client = Client(headers={"host": "localhost"})
    client.force_login(member.user, "django.contrib.auth.backends.ModelBackend")
    return client


def add_posts(study, texts, imported_label=""):
    """`texts` is a list, or how many to make up."""
    if isinstance(texts, int):
        texts = [f"Post number {study.post_count + number}" for number in range(texts)]
    posts = Post.objects.bulk_create(
        Post(
            study=study,
            key=uuid.uuid4().hex,
            fingerprint=fingerprint(text),
            split_key=split_key(text),
            text=text,
            folded_text=folded_text(text),
            imported_label=imported_label,
        )
        for text in texts
    )
    study.last_post_id = posts[-1].id
    study.post_count += len(posts)
    study.save(update_fields=["last_post_id", "post_count"])
    if imported_label:
        refresh_states(posts)
    return list(Post.objects.filter(id__gte=posts[0].id).order_by("id"))


def add_label(member, post, value, **fields):
    """A label without a batch, as if imported."""
    label = Label.objects.create(study=member.study, post=post, rater=member, value=value, **fields)
    refresh_states([post])
    post.refresh_from_db()
    return label


def hand_out(admin, *experts, **options):
    """One batch each, of all the posts that are free. Unless told otherwise, every expert gets them all."""
    shared = {"shared_percent": 100, "raters": len(experts)}
    plan = Plan(**{"experts": experts, "posts": 10_000, "batches_each": 1, **shared, **options})
    return create_batches(by=admin, plan=plan, seed=0)


def answer(expert, post, value, **fields):
    """A label on a post in the expert's batch."""
    label = save_label(expert=expert, post_id=post.id, value=value, **{"key": uuid.uuid4(), **fields})
    post.refresh_from_db()
    return label


def add_opinions(study, scores):
    """A made-up model whose one pattern matches the first word of each post in {post: score}."""
    study.model_version += 1
    study.save(update_fields=["model_version"])
    version = {"study": study, "version": study.model_version}
    SuggestionPattern.objects.create(
        **version,
        number=0,
        sentence="says a telling word",
        support_xenophobic=0.11,
        support_other=0.002,
        contribution=2.4,
    )
    for post, score in scores.items():
        Suggestion.objects.create(
            **version,
            post=post,
            label="xenophobic" if score > 0.5 else "non-xenophobic",
            score=score,
            held_out_score=score,
            margin=abs(score - 0.5),
            novelty=score,
            base=-1.9,
            patterns=" 0 ",
            spans=[[0, len(post.text.split()[0]), 0]],
        )
