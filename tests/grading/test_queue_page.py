def test_the_operators_page_is_for_instructors_and_names_no_learner(api, client, client_for, learner, make_user):
    submission = api.submit().json["id"]

    page = client_for(make_user(is_instructor=True, is_operator=True)).get("/queue").text

    assert f"Submission {submission}" in page
    assert learner.name not in page and learner.email not in page
    assert client.get("/queue").status_code == 302
    assert client_for(learner).get("/queue").status_code == 403
    assert client_for(learner).post("/queue/run-again").status_code == 403
