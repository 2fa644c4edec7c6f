"""An exercise's version follows all that can change its verdict, and nothing else."""

import shutil

import pytest

from graders.authoring import version
from graders.authoring.exercise import load_exercise


@pytest.fixture
def version_after(tmp_path, repository, monkeypatch):
    for name in ("graders", "exercises/first-retry"):
        shutil.copytree(repository / name, tmp_path / name)
    monkeypatch.setattr(version, "_ENGINE", tmp_path / "graders")

    def append_to(name=None):
        if name:
            with (tmp_path / name).open("a") as file:
                file.write("\n# more\n")
        version.engine_digest.cache_clear()
        return load_exercise(tmp_path / "exercises/first-retry").version

    yield append_to
    version.engine_digest.cache_clear()


def test_whatever_a_verdict_rests_on_changes_it(version_after):
    engine = ["rules/policy.py", "judge/stage.py", "wire/limits.py", "runtimes/python/template.py"]
    own = ["starter.py", "checks.py", "prices.json"]
    names = [None, *(f"graders/{name}" for name in engine), *(f"exercises/first-retry/{name}" for name in own)]
    assert len({version_after(name) for name in names}) == len(names)


def test_prose_and_sample_answers_do_not(version_after):
    own = ["task.md", "solution.py", "mistakes/no_timeout.py", ".checks.py.swp"]
    names = [None, "graders/report/outcomes.py", *(f"exercises/first-retry/{name}" for name in own)]
    assert len({version_after(name) for name in names}) == 1
