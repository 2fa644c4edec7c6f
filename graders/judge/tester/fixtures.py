"""The fixtures that Retry Lab adds to every test file that grades an exercise."""

from collections.abc import Sequence

from graders.judge.tester.session import Session


def plugins(session: Session | None) -> Sequence[object]:
    """Pytest plugins that define fixtures. There is no session while tests are only listed, and no fixture runs then.

    `session.stage` is the stage of the test under way, with its fake server, its clock and the record of its run.
    """
    return ()
