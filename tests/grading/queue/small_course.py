"""A course of one lesson and one exercise, for the queue's tests and benchmarks."""

LESSON = """# Stock

```python run scenario=flaky
import requests

print(requests.get("https://api.example.test", timeout=5).status_code)
```

[Read the stock](../exercises/stock/task.md)
"""
SCENARIOS = "from graders import reply\n\nflaky = [reply(503), reply(200)]\n"
CHECKS = """from graders import check, reply


@check(server=[reply(200, json={"stock": 3})])
def reads_the_stock(run):
    assert run.result == 3, "Return the stock."


@check(server=[reply(200, json={"stock": 4711})], hidden=True)
def reads_another(run):
    assert run.result == 4711, "Read the stock from the reply."
"""
GATED_CHECKS = """import os
import signal
import time

from graders import check, reply


@check(server=[reply(200, json={{"stock": 4711}})], hidden={hidden})
def reads_the_stock(run):
    assert run.result == 4711, "Return the stock."


@check(server=[reply(200)], hidden=True)
def takes_a_while(run):
    time.sleep(0.2)


@check(server=[reply(200)], hidden=True)
def waits_at_the_gate(run):
    signal.setitimer(signal.ITIMER_REAL, 0)  # This alarm would end a check that hangs.
    while os.path.exists({gate!r}):
        time.sleep(0.01)
"""
RIGHT = 'import requests\n\n\ndef stock(url):\n    return requests.get(url, timeout=5).json()["stock"]\n'
WRONG = "def stock(url):\n    return 3\n"
ENDLESS = "def stock(url):\n    while True:\n        pass\n"


def write_course(folder):
    files = {
        "lessons/01-stock.md": LESSON,
        "lessons/01-stock.py": SCENARIOS,
        "exercises/stock/task.md": "# Read the stock\n\nReturn the stock.\n",
        "exercises/stock/starter.py": "def stock(url):\n    pass\n",
        "exercises/stock/solution.py": RIGHT,
        "exercises/stock/checks.py": CHECKS,
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def write_checks(folder, text):
    (folder / "exercises/stock/checks.py").write_text(text)


def write_gated_checks(folder, gate, *, hidden=False):
    """Checks of which WRONG fails the first, and of which the last holds its worker until `gate` is removed."""
    write_checks(folder, GATED_CHECKS.format(gate=str(gate), hidden=hidden))
    gate.touch()
