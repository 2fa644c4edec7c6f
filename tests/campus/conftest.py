from tests.classes.school import course_folder

__all__ = ["course_folder"]
