"""Makes courses.tar.xz with the released code. See "What earlier versions made" in docs/development.md.

The archive holds what `retrylab new` wrote, with and without --bundled. The bundled course is cut down to the checks
that lean most on the engine's names and on the texts of steps, with one mistake for each.
"""

import ast
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

# exercise: {check: a mistake that it catches}
KEPT = {
    "circuit-breaker": {
        "counts_only_failures_in_a_row": "count_never_reset",
        "sends_one_probe_at_a_time": "half_open_flood",
    },
    "idempotent-payment": {"charges_once": "key_per_attempt", "makes_a_new_key_for_every_call": "key_from_the_clock"},
    "one-time-token": {"an_unknown_outcome_spends_the_token": "token_restored_on_error"},
    "pessimistic-lock": {
        "tills_take_turns": "deferred_begin",
        "a_repeat_gets_the_same_invoice": "returns_holding_the_lock",
    },
    "distributed-lock": {
        "releases_in_one_step": "get_then_delete",
        "a_slow_holder_leaves_the_next_lock_alone": "releases_any_lock",
    },
    "recover-after-crash": {
        "a_late_last_attempt_changes_nothing": "failed_task_not_fenced",
        "the_log_survives_a_kill": "log_committed_separately",
    },
}


def retrylab(folder, *arguments):
    subprocess.run([Path(sys.executable).with_name("retrylab"), *arguments], cwd=folder, check=True)


def keep_checks(file, names):
    """The checks that stay lose `see=`, because the lessons that it names are gone."""
    module = ast.parse(file.read_text())
    for function in [node for node in module.body if isinstance(node, ast.FunctionDef)]:
        for decorator in function.decorator_list:
            if isinstance(decorator, ast.Call) and ast.unparse(decorator.func) == "check":
                decorator.keywords = [keyword for keyword in decorator.keywords if keyword.arg != "see"]
                if function.name not in names:
                    module.body.remove(function)
    file.write_text(ast.unparse(module))


def cut_down(course):
    for lesson in course.glob("lessons/[0-9]*"):
        lesson.unlink()
    shutil.rmtree(course / "lessons/images")
    (course / "lessons/glossary.md").unlink()
    links = "".join(f"\n[Exercise](../exercises/{name}/task.md)\n" for name in KEPT)
    (course / "lessons/01-exercises.md").write_text(f"# Exercises\n{links}")
    for exercise in course.glob("exercises/*"):
        if exercise.name not in KEPT:
            shutil.rmtree(exercise)
            continue
        keep_checks(exercise / "checks.py", KEPT[exercise.name])
        (exercise / "task.md").write_text(f"# {exercise.name}\n\nPass the checks.\n")
        shutil.rmtree(exercise / "accepted")
        for mistake in exercise.glob("mistakes/*"):
            if mistake.stem not in KEPT[exercise.name].values():
                mistake.unlink()


def main(folder):
    retrylab(folder, "new", "course", "plain")
    retrylab(folder / "plain", "new", "exercise", "count-up", "--plain")
    retrylab(folder, "new", "course", "bundled", "--bundled")
    cut_down(folder / "bundled")
    with tarfile.open(Path(__file__).with_name("courses.tar.xz"), "w:xz") as archive:
        for course in ("plain", "bundled"):
            archive.add(folder / course, course)
            retrylab(folder / course, "check")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
