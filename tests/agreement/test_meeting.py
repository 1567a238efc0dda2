import pytest
from django.urls import reverse

from annotation.erasing.actions import erase_post
from tests.support.cast import add_posts, answer, client_of, hand_out, join

DISPUTED = "They *all* lie, see ![this](https://example.org/x.png) <b>now</b> and tell everyone you know"


@pytest.fixture
def disputed(admin, expert, peer):
    disputed, agreed = add_posts(admin.study, [DISPUTED, "Lovely weather"])
    hand_out(admin, expert, peer, calibration=True)
    answer(expert, disputed, "xenophobic", note="A slur")
    for rater in (expert, peer):
        answer(rater, agreed, "non-xenophobic")
    return disputed


def test_the_page_opens_to_its_experts_once_the_round_is_finished(admin, expert, peer, disputed):
    url = reverse("meeting", args=[admin.study_id, 1])
    assert "not finished" in client_of(admin).post(url, {"open": "yes"}, follow=True).text
    answer(peer, disputed, "non-xenophobic")
    assert client_of(peer).get(url).status_code == 404
    client_of(admin).post(url, {"open": "yes"})
    assert url in client_of(peer).get(reverse("guidelines", args=[admin.study_id])).text
    page = client_of(peer).get(url).text
    assert ("A slur" in page, "Expert 1" in page, "Lovely weather" in page) == (True, True, False)
    assert client_of(peer).post(url, {"open": ""}).status_code == 403
    assert client_of(join(admin.study, "Expert 3", "expert")).get(url).status_code == 404
    assert answer(peer, disputed, "xenophobic", replaces=peer.labels.latest("id").key).model_visible


def test_an_example_is_added_once_as_text_and_goes_when_the_post_is_erased(admin, peer, disputed):
    answer(peer, disputed, "unsure")
    for _ in range(2):
        fields = {"post": disputed.id, "verdict": "xenophobic", "why": "It blames a whole group"}
        client_of(admin).post(reverse("meeting", args=[admin.study_id, 1]), fields)
    guidelines = reverse("guidelines", args=[admin.study_id])
    page = client_of(peer).get(guidelines).text
    assert page.count("They *all* lie, see ![this](https://example.org/x.png) &lt;b&gt;now") == 1
    assert "<strong>Xenophobic.</strong> It blames a whole group" in page
    erase_post(study=admin.study, by=admin, post=disputed)
    assert "tell everyone" not in client_of(peer).get(guidelines).text
