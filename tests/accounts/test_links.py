import re
from concurrent.futures import ThreadPoolExecutor

from sqlalchemy import select

from course_app.accounts.links import first_instructor_link, password_link
from course_app.accounts.models import User
from course_app.platform.storage.database import db
from tests.fixtures.site import PASSWORD, on_both_databases, sign_in, who_is

FIRST = {"email": "grace@example.test", "name": "Grace", "password": PASSWORD}


def issued_link(user):
    link = password_link(user)
    db.commit()
    return link


def path_of(link):
    return re.fullmatch(r"https?://[^/]+(/\S+)\n?", link)[1]


def test_a_link_survives_a_look_and_a_weak_password_then_works_once(client, learner, app_context):
    link = path_of(issued_link(learner))
    assert learner.email in client.get(link).text
    assert client.post(link, data={"password": "short"}).status_code == 422
    assert client.post(link, data={"password": "a newer password"}).status_code == 302
    assert who_is(client) == learner.id
    assert client.post(link, data={"password": "yet another one"}).status_code == 404
    assert sign_in(client, learner.email, "a newer password").status_code == 302


@on_both_databases
def test_of_many_uses_at_once_one_succeeds(app, learner, app_context):
    link = path_of(issued_link(learner))
    with ThreadPoolExecutor(6) as pool:
        replies = pool.map(lambda _: app.test_client().post(link, data={"password": "a newer password"}), range(6))
    assert [reply.status_code for reply in replies].count(302) == 1


def test_a_reset_ends_logins_tokens_and_older_links(client, client_for, token_for, learner, app_context):
    browser, token = client_for(learner), token_for(learner)
    older, newer = path_of(issued_link(learner)), path_of(issued_link(learner))
    assert client.get(older).status_code == 404
    client.post(newer, data={"password": "a newer password"})
    assert (who_is(browser), who_is(client, token)) == (None, None)


def test_the_first_instructor_comes_from_a_link_and_then_there_are_no_more(client, app_context):
    one, other = (path_of(first_instructor_link("http://127.0.0.1:8000")) for _ in range(2))
    assert client.post("/setup/guessed", data=FIRST).status_code == 404
    client.post(one, data=FIRST)
    assert db.get(User, who_is(client)).is_instructor
    assert client.get(one).status_code == client.get(other).status_code == 404
    assert first_instructor_link("http://127.0.0.1:8000") is None


def test_user_add_prints_a_link_and_user_token_a_token(retrylab, client, app_context):
    link = retrylab("user", "add", "Grace@example.test", "--instructor", RETRYLAB_URL="https://lab.test/").stdout
    token = retrylab("user", "token", "grace@example.test").stdout
    assert link.startswith("https://lab.test/password/")
    assert re.fullmatch(r"\w+\n", token)
    assert sign_in(client, "grace@example.test", "").status_code == 422
    client.post(path_of(link), data={"password": PASSWORD})
    assert who_is(client) == who_is(client, token.strip()) == db.scalar(select(User.id).where(User.is_instructor))
    again = retrylab("user", "add", "grace@example.test")
    assert (again.returncode, again.stdout) == (2, "")
    assert "has an account already" in again.stderr


def test_user_add_never_promotes_whoever_signed_up_with_the_address(in_process, client, learner, app_context):
    in_process("user", "add", learner.email, "--instructor")
    client.post(path_of(in_process("user", "reset", learner.email).stdout), data={"password": "a newer password"})
    assert db.get(User, who_is(client)).is_instructor
    assert not db.get(User, learner.id).is_instructor


def test_user_add_displaces_an_account_with_work_only_when_told_to(in_process, client, client_for, learner):
    client_for(learner).put("/api/drafts/jitter", json={"code": "# mine", "version": 0})
    refused = in_process("user", "add", learner.email)
    assert (refused.returncode, refused.stdout, "--take-address" in refused.stderr) == (2, "", True)
    assert in_process("user", "add", learner.email, "--take-address").returncode == 0

    newer = in_process("user", "token", learner.email)
    assert who_is(client, newer.stdout.strip()) not in (None, learner.id)
    assert f"--id {learner.id}" in newer.stderr
    assert who_is(client, in_process("user", "token", learner.email, "--id", learner.id).stdout.strip()) == learner.id
    assert "No account has the address" in in_process("user", "reset", "nobody@example.test").stderr
