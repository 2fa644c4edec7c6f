"""The model of a queue marks the step that broke the rule, wherever the run goes on to."""

import pytest

from graders.authoring.exercise import load_exercise
from graders.model.failures import tasks

# By mistake: the check, the failure, and the marked step's caller, kind and table.
BLAMED = {
    "late_worker_overwrites": ("ignores_a_late_outcome", tasks.LateOutcomeRecorded, "A", "updated", "tasks"),
    "log_committed_separately": ("the_log_survives_a_kill", tasks.WrongLog, "A", "updated", "tasks"),
    "failed_task_not_fenced": ("two_workers_recover_a_task_once", tasks.WrongLog, "B", "inserted", "errors"),
    "key_per_attempt": ("survives_a_kill_at_every_step", tasks.TaskKeyChanged, "B", "sent", "POST /"),
    "crash_not_counted": ("a_task_that_kills_its_worker_fails", tasks.TaskSentTooOften, "D", "sent", "POST /"),
    "running_task_orphaned": ("survives_a_kill_at_every_step", tasks.TaskNotSent, "B", "returned", ""),
    "claims_ahead": ("survives_a_kill_at_every_step", tasks.WrongAttemptCount, "A", "updated", "tasks"),
}


@pytest.mark.usefixtures("only_named_checks")
@pytest.mark.parametrize("mistake", BLAMED)
def test_the_marker_is_on_the_step_that_broke_the_rule(grader, repository, mistake):
    exercise = load_exercise(repository / "exercises" / "recover-after-crash")
    name, *expected = BLAMED[mistake]
    source = (exercise.folder / "mistakes" / f"{mistake}.py").read_text()
    verdict = grader.grade(exercise, f"{source}# check: {name}\n")
    result = next(each for each in verdict.checks if each.name == name)
    timeline = next(each for each in verdict.history if each.check == name)
    step = timeline.steps[timeline.broke_step]
    assert [type(result.failure), step.lane, step.kind, step.subject] == expected
