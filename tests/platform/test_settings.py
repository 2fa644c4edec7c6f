import os
from pathlib import Path

import pytest

from course_app.platform.settings import BUNDLED_COURSE, BadSetting, Settings, course_folder


def test_the_course_is_the_named_one_else_this_folder_else_the_bundled_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert course_folder({}) == BUNDLED_COURSE
    (tmp_path / "lessons").mkdir()
    (tmp_path / "exercises").mkdir()
    assert course_folder({}) == tmp_path
    assert course_folder({"RETRYLAB_COURSE": "other"}) == tmp_path / "other"


@pytest.mark.parametrize("inner", ["lessons", "exercises/fetch/mistakes", "handed-in"])
def test_a_course_is_found_from_a_folder_inside_it(tmp_path, monkeypatch, inner):
    for name in ("lessons", "exercises", inner):
        (tmp_path / name).mkdir(parents=True, exist_ok=True)
    monkeypatch.chdir(tmp_path / inner)
    assert course_folder({}) == tmp_path


def test_somebody_elses_course_in_a_folder_above_is_not_used(tmp_path, monkeypatch):
    def stat(path, **options):  # Only root could really give the folder away.
        mode, inode, device, links, owner, *rest = os.stat(path, **options)  # noqa: PTH116
        return os.stat_result((mode, inode, device, links, owner + (path.name == "exercises"), *rest))

    for name in ("lessons", "exercises", "mine"):
        (tmp_path / name).mkdir()
    monkeypatch.setattr(Path, "stat", stat)
    monkeypatch.chdir(tmp_path / "mine")
    assert course_folder({}) == BUNDLED_COURSE
    monkeypatch.chdir(tmp_path)
    assert course_folder({}) == tmp_path


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("RETRYLAB_SIGNUP", "closed"),
        ("RETRYLAB_PROXIES", "yes"),
        ("RETRYLAB_DATA", "~no-such-user/lab"),
        ("RETRYLAB_URL", "lab.example.test"),
        ("RETRYLAB_URL", "https://example.test/lab"),
        ("RETRYLAB_URL", "https://[lab"),
        ("RETRYLAB_DATABASE_URL", "mysql://root:hunter2@db/lab"),
        ("RETRYLAB_DATABASE_URL", "postgresql://root:hunter2@db:port/lab"),
        ("RETRYLAB_DATABASE_URL", "sqlite://"),
        ("RETRYLAB_BROKER_URL", "amqp://guest:hunter2@broker"),
    ],
)
def test_a_bad_setting_is_named_without_its_password(name, value):
    with pytest.raises(BadSetting, match=name) as caught:
        Settings.from_env({name: value})
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize("name", ["what?", "100%41", "a#b", "données de cours"])
def test_the_data_folder_may_have_any_name(retrylab, tmp_path, name):
    retrylab("user", "add", "ada@example.test", RETRYLAB_DATA=str(tmp_path / name), RETRYLAB_DATABASE_URL="")
    assert (tmp_path / name / "retrylab.db").stat().st_size > 0


def test_an_unusable_data_folder_gets_a_plain_message(retrylab, tmp_path):
    (tmp_path / "file").touch()
    run = retrylab("user", "add", "ada@example.test", RETRYLAB_DATA=str(tmp_path / "file"), RETRYLAB_DATABASE_URL="")
    assert run.returncode == 2
    assert "RETRYLAB_DATA" in run.stderr
