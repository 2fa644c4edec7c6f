import pytest


def answer(client, quiz, **body):
    return client.post(f"/api/lessons/errors/quizzes/{quiz}", json=body)


def test_a_wrong_choice_gets_its_own_explanation_and_no_other(client):
    assessment = answer(client, "status-500", choices=[2]).json
    assert not assessment["right"]
    assert list(assessment["notes"]) == ["2"]
    assert "makes one attempt" in assessment["notes"]["2"]
    assert assessment["explanation"] == ""


def test_a_visitor_is_assessed_but_not_recorded(client):
    assessment = answer(client, "status-500", choices=[1]).json
    assert (assessment["right"], assessment["saved"]) == (True, False)
    assert "still an answer" in assessment["explanation"]


@pytest.mark.parametrize(("choices", "right"), [([0, 2], True), ([2, 0, 0], True), ([0], False), ([0, 1, 2], False)])
def test_several_answers_must_be_picked_exactly(client, choices, right):
    assert answer(client, "worth-retrying", choices=choices).json["right"] is right


@pytest.mark.parametrize(("text", "right"), [("7", True), (" 7\r\n", True), ("7 7", False), ("7.0", False)])
def test_a_prediction_is_compared_without_regard_to_spacing(client, text, right):
    assert answer(client, "total-wait", text=text).json["right"] is right


def test_a_foreseen_prediction_is_explained(client):
    assert "first wait" in answer(client, "total-wait", text="14").json["explanation"]


@pytest.mark.parametrize(
    ("quiz", "body", "status"),
    [
        ("status-500", {}, 400),
        ("status-500", {"choices": [0, 1]}, 400),
        ("status-500", {"choices": [-2]}, 400),
        ("status-500", {"choices": ["1"]}, 400),
        ("total-wait", {"choices": [0]}, 400),
        ("total-wait", {"text": "7" * 10_001}, 400),
        ("nothing", {"choices": [0]}, 404),
    ],
)
def test_what_is_no_answer_is_refused(client, quiz, body, status):
    response = answer(client, quiz, **body)
    assert response.status_code == status
    assert response.json["error"]


def test_a_predicted_snippet_cannot_be_run_for_its_answer(client):
    assert client.post("/api/runs", json={"lesson": "errors", "snippet": "total-wait"}).status_code == 404
