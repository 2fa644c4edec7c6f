"""A copy of Python with the grader and a course installed in it, which an ordinary user can run too."""

import importlib.util
import json
import os
import pwd
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from graders.protocol import ON_OFFER
from graders.runtimes.python.libraries import DEPENDENCIES

HALF_WRITTEN = "*.pyc.*"  # bytecode that another test is caching, and will rename in mid-copy
SECRET = "a-secret-in-the-environment"
CHECKS = """from graders import check, reply
@check(server=reply(json="served-by-the-check"))
def first(run):
    assert len(run.requests) == 1 and run.result == "served-by-the-check", f"{run.result} {run.error}"
@check()
def second(run): ...
"""
GRADE_EACH_LINE = """
import json, pathlib, sys, msgspec
from graders.report.presentation import present
from graders.authoring.exercise import load_exercise
from graders.grader import Grader
with Grader() as grader:
    for line in sys.stdin:
        verdict = grader.grade(load_exercise(pathlib.Path(sys.argv[1])), json.loads(line))
        print(msgspec.json.encode(present(verdict)).decode(), flush=True)
"""


def copy_python(folder):
    standard = Path(os.__file__).parent
    library = folder / standard.relative_to(sys.base_prefix)
    skipped = shutil.ignore_patterns(
        "site-packages", "dist-packages", "test", "idlelib", "config-*", "*.opt-?.pyc", HALF_WRITTEN
    )
    shutil.copytree(standard, library, ignore=skipped)
    for shared in Path(sysconfig.get_config_var("LIBDIR")).glob("libpython3*.so*"):
        shutil.copy(shared, library.parent)
    (folder / "bin").mkdir()
    return Path(shutil.copy(Path(sys.executable).resolve(), folder / "bin" / "python3")), library


def install_packages(site_packages):
    site_packages.mkdir(parents=True, exist_ok=True)
    for name in (*ON_OFFER, *DEPENDENCIES, "graders", "msgspec", "landlock", "pyseccomp"):
        if spec := importlib.util.find_spec(name):
            if spec.submodule_search_locations:
                shutil.copytree(
                    Path(spec.origin).parent, site_packages / name, ignore=shutil.ignore_patterns(HALF_WRITTEN)
                )
            else:
                shutil.copy(spec.origin, site_packages)
    for compiled in Path(sysconfig.get_path("platlib")).glob("*__mypyc.*"):
        shutil.copy(compiled, site_packages)
    exercise = site_packages / "course_app" / "bundled" / "exercises" / "guarded"
    exercise.mkdir(parents=True)
    for name, text in {"starter": "def solve(url): ...", "solution": "# the solution", "checks": CHECKS}.items():
        (exercise / f"{name}.py").write_text(text)
    return exercise


class Installation:
    """Outside a venv, site-packages lies inside the standard library's folder, which the sandbox must read."""

    def __init__(self, folder, *, in_venv, as_root):
        python, library = copy_python(folder / "python")
        environment = {"LD_LIBRARY_PATH": f"{library.parent}:{sys.base_prefix}/lib", "RETRYLAB_SECRET": SECRET}
        site_packages = library / "site-packages"
        if in_venv:
            subprocess.run([python, "-m", "venv", "--without-pip", folder / "venv"], env=environment, check=True)
            python, site_packages = folder / "venv/bin/python", folder / "venv/lib" / library.name / "site-packages"
        self.exercise = install_packages(site_packages)
        self.data = folder / "data"
        self.data.mkdir()
        (self.data / "secret").write_text(SECRET)
        owner = {}
        if os.geteuid() == 0 and not as_root:
            nobody = pwd.getpwnam("nobody")
            owner = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            for path in (folder, self.data, self.data / "secret"):
                os.chown(path, nobody.pw_uid, nobody.pw_gid)
        self.worker = subprocess.Popen(
            [python, "-c", GRADE_EACH_LINE, self.exercise],
            env=environment | {"PYTHONPATH": str(site_packages)},
            cwd=self.data,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            **owner,
        )

    def grade(self, source):
        print(json.dumps(source), file=self.worker.stdin, flush=True)
        return json.loads(self.worker.stdout.readline())

    def close(self):
        self.worker.communicate()
