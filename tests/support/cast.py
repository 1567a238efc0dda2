"""Short ways to put people, posts and labels into the test database."""

import uuid

from django.contrib.auth.models import User
from django.test import Client

from annotation.models import Label, Post
from annotation.people.members import add_member
from annotation.posts.fingerprint import fingerprint
from annotation.posts.state import refresh_states

PASSWORD = "a long test password"


def join(study, name, *roles, discipline="other"):
    user = User.objects.create_user(name.lower().replace(" ", ""), password=PASSWORD, first_name=name)
    return add_member(study=study, user=user, roles=roles, discipline=discipline)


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
            text=text,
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
