import pytest

from course_app.reading.answers import predicts
from graders.words.locales import reading_in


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


@pytest.mark.parametrize(
    ("output", "right", "wrong"),
    [
        (
            "17",
            "17 s|17s|17 Seconds.|17 sec|17 с|17 секунд|17秒|１７|１７　秒钟|17,0 s",
            "17 ms|17 min|17 мс|17 分|17毫秒",
        ),
        ("17", "17", "18 s|170 s|1 7 s|1,7 s|-17 s|17,000 s|17 s 5|s"),
        ("3.5", "3,5|3,5 с|３．５秒|３，５", "35|3 5|3,50 ms"),
        ("[300]", "［３００］", "300|300 s"),
        ("1\n0", "1 0", "1,0|1 0 s"),
    ],
)
def test_a_number_may_be_typed_as_the_reader_writes_it(output, right, wrong):
    def is_accepted(text):
        return any(reading_in(locale)(predicts)(text, output) for locale in ("ru", "zh-Hans"))

    assert list(filter(is_accepted, f"{right}|{wrong}".split("|"))) == right.split("|")


def test_a_foreseen_prediction_is_explained(client):
    assert "first wait" in answer(client, "total-wait", text="14 s").json["explanation"]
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
