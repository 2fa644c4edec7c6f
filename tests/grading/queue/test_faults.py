"""Short runs of the harness. full_run.py runs it at full size."""

from dataclasses import replace

from tests.fixtures.services import Postgres, Redis
from tests.grading.queue.harness import run_harness


def test_one_machine_loses_nothing_when_killed(settings):
    outcome = run_harness(settings, submissions=80, kills=4, seed=1)

    assert outcome.problems == []
    assert outcome.kills == {"grading process": 2, "server": 2}


def test_a_cluster_loses_nothing_when_any_part_is_killed(settings, tmp_path):
    with Postgres() as postgres, Redis(tmp_path) as redis:
        cluster = replace(settings, database_url=postgres.url(), broker_url=redis.url)
        outcome = run_harness(cluster, submissions=75, kills=5, seed=1, postgres=postgres, redis=redis)

    assert outcome.problems == []
    assert outcome.kills.keys() == {"grading process", "server", "worker", "broker", "database"}
