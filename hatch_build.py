"""Bundles the code editor and Mermaid while the package is built, so that the repository holds no third-party code."""

import shutil
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# By its entry point, whose folder is the recipe. Only those under static/ are sent to browsers.
BUNDLES = {
    "course_app/editor/libraries.js": "course_app/static/vendor/libraries.js",
    "course_app/editor/go.js": "course_app/static/vendor/go.js",
    "course_app/course/mermaid/libraries.js": "course_app/course/vendor/libraries.js",
}
# The packages that a bundle does not hold, but imports from the libraries.js beside it.
SHARED = {
    "go.js": ["@codemirror/autocomplete", "@codemirror/language", "@lezer/common", "@lezer/highlight", "@lezer/lr"]
}


class Bundles(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        for source, name in BUNDLES.items():
            # Written into the source tree, where an editable install finds it too.
            target = Path(self.root, name)
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_text(bundle(Path(self.root, source)), encoding="utf-8")
            build_data["artifacts"].append(f"/{name}")  # git ignores it, and so would the wheel


def bundle(source: Path) -> str:
    """One minified ES module, made of exactly the packages in deno.lock and headed by their licences."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(source.parent, Path(scratch, "recipe"))
        options = ["--quiet", "--frozen-lockfile", "--minify", "--platform=browser", "--output=bundle.js"]
        shared = SHARED.get(source.name, [])
        options += [f"--external={package}" for package in shared]
        # Installers put build requirements on PATH. deno.find_deno_bin() misses the place where pip puts them.
        subprocess.run(["deno", "bundle", *options, source.name], cwd=folder, check=True)
        code = (folder / "bundle.js").read_text(encoding="utf-8")
        for package in shared:
            code = code.replace(f'from"{package}"', 'from"./libraries.js"')
        return licence_notices(folder / "node_modules") + code


def licence_notices(node_modules: Path) -> str:
    packages_by_licence = defaultdict(list)
    for package in sorted(node_modules.glob(".deno/*@*")):
        name = package.name.rpartition("@")[0].replace("+", "/")
        home = package / "node_modules" / name
        for path in [home / "LICENSE", *home.glob("THIRD_PARTY_NOTICES")]:
            packages_by_licence[path.read_text(encoding="utf-8").strip()].append(name)
    return "".join(f"/*! {', '.join(names)}\n\n{licence}\n*/\n" for licence, names in packages_by_licence.items())
