"""Each simulated process has a few private files, which behave as real ones do and never reach the real disk."""

import subprocess
import sys
import uuid
from pathlib import Path

import pytest

FILES = """
import csv, glob, gzip, json, logging.handlers, os, pathlib, pickle, shelve, shutil, tempfile, zipfile

def show(action, *arguments):
    try:
        print(repr(action(*arguments)))
    except (OSError, ValueError) as error:
        print(type(error).__name__)

show(os.path.exists, "logs")
show(open, "logs/app.log", "w")
os.makedirs("logs/old")
logging.basicConfig(filename="logs/app.log", level=logging.INFO)
logging.root.addHandler(logging.handlers.RotatingFileHandler("logs/r.log", maxBytes=20, backupCount=2))
for number in range(9):
    logging.info("café %d", number)
print(pathlib.Path("logs/app.log").read_text(), sorted(glob.glob("logs/*")), os.path.getsize("logs/app.log"))
print(os.path.exists("logs"), sorted(map(str, pathlib.Path().rglob("*.log"))), [each[:2] for each in os.walk("logs")])
for make in tempfile.TemporaryFile, tempfile.NamedTemporaryFile, lambda: tempfile.SpooledTemporaryFile(2):
    with make() as file:
        file.write(b"hello"), file.seek(1), file.truncate(4), file.flush(), os.fsync(file.fileno())
        print(file.read(), file.tell(), os.fstat(file.fileno()).st_size)
with tempfile.NamedTemporaryFile("w", dir=".", delete=False) as file:
    json.dump([1], file)
os.replace(file.name, "state.json")
descriptor, name = tempfile.mkstemp()
with os.fdopen(descriptor, "w", newline="") as file:
    csv.writer(file).writerow("ab")
print(open(name, "rb").read(), json.load(open("state.json")), os.remove(name), os.path.exists(name))
with tempfile.TemporaryDirectory() as folder:
    shutil.copytree("logs", f"{folder}/copy")
    shutil.move(f"{folder}/copy", f"{folder}/moved")
    with gzip.open(f"{folder}/a.gz", "wt") as file:
        file.write("packed")
    with zipfile.ZipFile(f"{folder}/a.zip", "w") as archive:
        archive.write("state.json")
    print(sorted(os.listdir(f"{folder}/moved")), gzip.open(f"{folder}/a.gz").read())
    print(zipfile.ZipFile(f"{folder}/a.zip").read("state.json"))
print(os.path.exists(folder))
with open("state.json", "a+") as file:
    file.seek(0), file.write("more"), file.seek(0), print(file.read(), file.mode, file.name)
for arguments in ("state.json", "x"), ("logs",), ("logs", "w"), ("none",), ("state.json/a", "w"), ("a", "rw"):
    show(open, *arguments)
for action in os.rmdir, os.unlink, os.mkdir:
    show(action, "logs")
show(open("state.json").write, "a"), show(open("state.json", "a").read), show(file.read)
pathlib.Path("empty").touch(), os.chdir("logs"), print(sorted(os.listdir("..")))
"""


def test_files_do_what_real_ones_do(printed, tmp_path):
    (folder := tmp_path / "real").mkdir()
    command, environment = [sys.executable, "-X", "utf8", "-c", FILES], {"TMPDIR": str(tmp_path)}
    real = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=True)
    assert printed(FILES) == real.stdout.splitlines()


def test_no_file_outlives_its_process_or_reaches_the_disk(grade):
    name = f"/tmp/{uuid.uuid4()}"
    checks = """
        @check(server=[reply(), crash(), reply()], calls=[call(URL)] * 3, clients=2, cases=[case(), case()])
        def private(run):
            assert [client.results for client in run.clients] == [["x", "x"]] * 2
    """
    code = f"""
        import requests
        def solve(url):
            with open({name!r}, "a") as file:
                file.write("x")
            requests.get(url)
            return open({name!r}).read()
    """
    assert grade(checks, code).status == "passed"
    assert not Path(name).exists()


@pytest.mark.parametrize(
    ("flood", "seen"),
    [
        ("open('a', 'ab', 0).write(bytes(1 << 20))", "ENOSPC 8"),
        ("kept.append(tempfile.TemporaryFile(buffering=0)); kept[-1].write(bytes(1 << 20))", "ENOSPC 8"),
        ("open('a', 'wb').truncate(1 << 40)", "ENOSPC 0"),
        ("os.mkdir(str(count))", "ENOSPC 998"),
        ("os.open('a', os.O_CREAT)", "EMFILE 256"),
        ("import posix; posix.open('/tmp/' + os.urandom(16).hex(), os.O_CREAT | os.O_WRONLY)", "EPERM 0"),
        ("open('a', 'w').close(); os.rename('a', os.__file__ + '2')", "EPERM 0"),
    ],
)
def test_the_space_is_bounded(printed, flood, seen):
    code = f"""
        import errno, os, tempfile
        kept = []
        try:
            for count in range(2000):
                {flood}
        except OSError as error:
            print(errno.errorcode[error.errno], count)
    """
    assert printed(code) == [seen]


def test_a_deleted_file_gives_its_space_back(printed):
    code = """
        import tempfile
        for _ in range(20):
            with tempfile.NamedTemporaryFile() as file:
                file.write(bytes(5 << 20))
        print("done")
    """
    assert printed(code) == ["done"]


def test_writing_takes_no_time_and_dates_the_file(printed):
    code = """
        import os, time
        time.sleep(5)
        started = time.time()
        with open("download", "wb", buffering=0) as file:
            for _ in range(5000):
                file.write(b"x")
        print(time.time() - started, os.path.getmtime("download") - started)
    """
    assert printed(code) == ["0.0 0.0"]
