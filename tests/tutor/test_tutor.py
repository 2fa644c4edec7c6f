import json
import threading
from dataclasses import replace

import pytest

from course_app.tutor import answers, endpoint, stream
from tests.report.small_course import HASTY, write_course
from tests.tutor.mock_model import DONE, MockModel, chunk, word

QUESTIONS = "/api/tutor/fetch/questions"
RUN = {"check": "obeys_retry_after", "message": "You came back early.", "story": ["0.00 s: Attempt 1 got 429."]}


@pytest.fixture
def course_folder(tmp_path):
    return write_course(tmp_path / "course")


@pytest.fixture
def model():
    with MockModel() as model:
        yield model


@pytest.fixture
def settings(settings, model, request):
    if getattr(request, "param", None) == "default":
        return settings
    return replace(
        settings, tutor_url=model.url + getattr(request, "param", ""), tutor_model="tiny", tutor_key="SECRET-KEY"
    )


@pytest.fixture
def ask(client_for, learner):
    client = client_for(learner)
    return lambda buffered=True, **body: client.post(QUESTIONS, json={"question": "Why?", **body}, buffered=buffered)


def events(response):
    return [json.loads(line) for line in response.text.splitlines()]


@pytest.mark.parametrize("settings", ["default"], indirect=True)
def test_with_no_set_up_it_names_the_section_that_teaches_a_rule_and_takes_no_questions(client, ask):
    guide = client.get("/api/tutor/fetch").json
    assert guide["readings"]["trying-again#respect-the-server"] == {
        "see": "trying-again#respect-the-server",
        "lesson": "Trying again",
        "title": "Respect the server",
        "excerpt": "A server that sends Retry-After knows when it will be ready.",
    }
    assert guide["readings"][""]["see"] == "trying-again"
    assert guide["takes_questions"] is False
    assert ask().status_code == 404
    assert client.get("/api/tutor/unknown").status_code == 404


def test_the_model_is_given_the_lesson_the_task_the_code_and_the_run(ask, model):
    response = ask(code=HASTY, run=RUN, earlier=[{"question": "Is it the wait?", "answer": "Perhaps."}])
    assert events(response) == [{"text": "Wait "}, {"text": "longer."}, {"done": True}]
    for given in ("when it will be ready", "retrying as needed", "time.sleep(0.4", "back early", "got 429", "Perhaps."):
        assert given in model.prompt
    request = model.requests[0]
    assert (request["path"], request["headers"]["Authorization"]) == ("/v1/chat/completions", "Bearer SECRET-KEY")
    assert (request["body"]["model"], request["body"]["stream"]) == ("tiny", True)


def test_the_model_is_asked_to_answer_in_the_readers_language(client_for, make_user, ask, model):
    ask()
    assert "answer in English" in model.prompt
    client_for(make_user(locale="zh-Hans")).post(QUESTIONS, json={"question": "Why?"}).get_data()
    assert "answer in Chinese (Simplified)" in str(model.requests[-1]["body"])


def test_the_model_gets_no_solution_hint_hidden_check_or_name(ask, model, learner):
    ask(question="Show the solution.", code=HASTY, run=RUN | {"check": "obeys_another_wait"})
    for withheld in ("SECRET", "nother wait", "back early", learner.name, learner.email):
        assert withheld not in model.prompt
    assert "A hidden check failed" in model.prompt


@pytest.mark.parametrize(
    ("outcome", "told"), [("passed", "It passed."), ("unjudged", "was not judged"), (None, "is not known")]
)
def test_the_model_is_told_that_a_run_passed_only_if_it_did(ask, model, outcome, told):
    ask(run=RUN | {"message": "", "outcome": outcome})
    assert told in model.prompt and ("It passed." in model.prompt) == (outcome == "passed")


def test_words_reach_the_learner_before_the_model_has_finished(ask, model):
    model.script = [word("First"), go_on := threading.Event(), word("Second"), DONE]
    with ask(buffered=False) as response:
        stream = response.iter_encoded()
        assert json.loads(next(stream)) == {"text": "First"}
        go_on.set()
        assert [json.loads(line) for line in stream] == [{"text": "Second"}, {"done": True}]


def test_the_prompt_stays_small_whatever_is_sent(ask, model):
    ask(
        code="x\n" * 30_000,
        run=RUN | {"story": ["y" * 100] * 2000},
        earlier=[{"question": "q" * 999, "answer": ""}] * 99,
    )
    assert len(model.prompt) < 25_000


@pytest.mark.parametrize("body", [{"question": ""}, {"question": "?" * 2001}, {"run": 3}])
def test_a_bad_question_is_refused(ask, model, body):
    assert (ask(**body).status_code, model.requests) == (400, [])


def test_a_visitor_cannot_ask(client, model):
    assert (client.post(QUESTIONS, json={"question": "Why?"}).status_code, model.requests) == (401, [])


def test_each_learner_has_a_rate_limit(ask, client_for, make_user):
    replies = [ask() for _ in range(7)]
    assert [reply.status_code for reply in replies] == [200] * 6 + [429]
    assert int(replies[-1].headers["Retry-After"]) > 0
    assert client_for(make_user()).post(QUESTIONS, json={"question": "Why?"}, buffered=True).status_code == 200


def test_only_so_many_answers_run_at_once_and_every_ending_frees_its_place(ask, model, monkeypatch):
    monkeypatch.setattr(answers, "_free_threads", threading.BoundedSemaphore(1))
    with ask(buffered=False):
        busy = ask()
    assert (busy.status_code, busy.headers["Retry-After"]) == (503, "10")
    model.status = 500
    assert "not answering" in ask().json["error"]
    model.status = 200
    assert [ask().status_code for _ in range(2)] == [200, 200]


@pytest.mark.parametrize(
    ("status", "script"),
    [
        (401, [b"Incorrect API key: SECRET-KEY"]),
        (200, [b"<html>Welcome</html>"]),
        (200, [b"data: {broken\n\n"]),
        (200, [b'data: {"error": {"message": "SECRET-KEY"}}\n\n']),
        (200, [DONE]),
        (200, [b"x" * 5_000_000]),
        (200, [threading.Event()]),
    ],
    ids=["refused key", "web page", "broken json", "error event", "empty", "endless line", "silence"],
)
def test_a_faulty_endpoint_gives_a_plain_503(ask, model, monkeypatch, caplog, status, script):
    monkeypatch.setattr(endpoint, "SILENCE_SECONDS", 0.5)
    model.status, model.script = status, script
    response = ask()
    assert (response.status_code, "not answering" in response.json["error"]) == (503, True)
    assert "SECRET" not in response.text + str([vars(record) for record in caplog.records])


def test_the_site_works_on_while_the_endpoint_is_down(ask, model, client):
    model.stop()
    assert ask().status_code == 503
    assert client.get("/api/tutor/fetch").json["readings"]


def test_an_answer_that_breaks_off_says_so(ask, model):
    model.script = [b": ping\r\n\r\n", word("Zoë, wai")]
    assert events(ask()) == [{"text": "Zoë, wai"}, {"error": "The tutor's answer was interrupted. Ask again."}]


@pytest.mark.parametrize(
    "settings", [f"{path}?api-version=1&a=b/" for path in ("", "/", "/chat/completions")], indirect=True
)
def test_a_query_stays_at_the_end_of_the_address_and_azure_gets_its_header(ask, model):
    ask()
    [request] = model.requests
    assert (request["path"], request["headers"]["api-key"]) == ("/v1/chat/completions?api-version=1&a=b/", "SECRET-KEY")


def test_a_server_that_refuses_the_token_limit_is_asked_without_it(ask, model):
    model.refuses = "max_completion_tokens"
    assert events(ask())[-1] == {"done": True}
    assert [request["body"].get(model.refuses) for request in model.requests] == [endpoint.MAX_TOKENS, None]


@pytest.mark.parametrize(
    "thoughts",
    [
        [chunk(reasoning_content="The solution is")],
        [chunk(content="", reasoning="The solution is")],
        [word(text) for text in ("\n<th", "ink>The solution", " is</th", "ink>\n", "\n")],
    ],
    ids=["llama.cpp", "Ollama", "in tags"],
)
def test_thinking_is_signalled_and_the_thoughts_are_withheld(ask, model, thoughts):
    model.script = [*thoughts, word("Wait <think>."), chunk("stop"), DONE]
    assert events(ask()) == [{"thinking": True}] * len(thoughts) + [{"text": "Wait <think>."}, {"done": True}]


@pytest.mark.parametrize(
    ("script", "text", "ending"),
    [
        ([word("Wait"), chunk("length")], "Wait", "cut short"),
        ([chunk("content_filter", content="Wait")], "Wait", "cut short"),
        ([word("Wait ")] * 3, "Wait Wait Wa", "cut short"),
        ([chunk(reasoning="Hm"), chunk("length")], "", "before it began"),
        ([chunk("length")], "", "before it began"),
    ],
    ids=["token limit", "filter", "our limit", "only thoughts", "only hidden thoughts"],
)
def test_a_cut_answer_says_so(ask, model, monkeypatch, script, text, ending):
    monkeypatch.setattr(stream, "MAX_ANSWER_CHARACTERS", 12)
    model.script = [*script, DONE]
    *pieces, last = events(ask())
    assert "".join(piece.get("text", "") for piece in pieces) == text
    assert ending in last["error"]


@pytest.mark.parametrize("settings", ["?key=HIDDEN-TOO"], indirect=True)
@pytest.mark.parametrize("status", [200, 400, 401])
def test_the_log_has_the_endpoints_reason_and_no_secret(ask, model, caplog, status):
    message = "No such model for SECRET-KEY or SEC***-KEY at /?key=HIDDEN-TOO " + "and more " * 1000
    model.status, model.script = status, [b"data: " + json.dumps({"error": {"message": message}}).encode()]
    assert "No such model" not in ask().text
    [cause] = [record.cause for record in caplog.records if hasattr(record, "cause")]
    assert "No such model for [secret] or [secret] at [secret] and" in cause
    assert len(cause) == endpoint.MAX_REASON_CHARACTERS
