"""What is wrong with a course, in a form that tells its author where to look and what to do."""

from dataclasses import dataclass
from pathlib import Path

from graders.model.defects import AnyDefect
from graders.report.defects import explain


def course_path(path: Path, folder: Path) -> str:
    """The path as its author knows it, from the course's folder."""
    return (path.relative_to(folder) if path.is_relative_to(folder) else path).as_posix()


@dataclass(frozen=True, order=True)
class Problem:
    path: Path
    line: int
    message: str
    remedy: str

    @classmethod
    def from_defect(cls, defect: AnyDefect, remedy: str = "Correct this file, so that it loads.") -> "Problem":
        return cls(Path(defect.path), defect.line or 1, f"{explain(defect).rstrip('.')}.", remedy)

    def file(self, folder: Path) -> str:
        return course_path(self.path, folder)

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message} {self.remedy}"
