from tests.support.cast import add_opinions, add_posts, answer, client_of, hand_out


def test_posts_are_found_by_text_state_expert_batch_and_pattern(admin, expert):
    [batched] = add_posts(admin.study, ["100% of the Queue"])
    hand_out(admin, expert)
    answer(expert, batched, "xenophobic")
    scored, _ = add_posts(admin.study, ["100 reasons", "Another"])
    add_opinions(admin.study, {scored: 0.9})

    def found(**filters):
        page = client_of(admin).get(f"/api/studies/{admin.study_id}/posts/", filters).json()
        return [post["id"] for post in page["results"]]

    for filters in (
        {"q": "queue"},
        {"q": "100%"},
        {"q": "%"},
        {"status": "provisional"},
        {"expert": expert.id},
        {"batch": 1},
    ):
        assert found(**filters) == [batched.id]
    assert found(pattern=0) == [scored.id]
    assert found(pattern=1) == []
