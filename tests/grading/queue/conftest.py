from tests.grading.queue.fixtures import api, api_for, course_folder, prompt_worker, worker  # noqa: F401
