from course_app.grading.queue.recovery import backoff


def test_the_operators_page_is_for_instructors_and_names_no_learner(api, client, client_for, learner, make_user):
    submission = api.submit().json["id"]

    page = client_for(make_user(is_instructor=True, is_operator=True)).get("/queue").text

    assert f"Submission {submission}" in page
    assert learner.name not in page and learner.email not in page
    assert client.get("/queue").status_code == 302
    assert client_for(learner).get("/queue").status_code == 403
    assert client_for(learner).post("/queue/run-again").status_code == 403


def test_backoff_doubles_and_is_jittered():
    for attempt, longest in enumerate([1, 2, 4, 8], start=1):
        waits = {backoff(attempt).total_seconds() for _ in range(20)}
        assert len(waits) > 1 and longest / 2 <= min(waits) and max(waits) <= longest
