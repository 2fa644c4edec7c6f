"""The tester: a trusted process that runs one exercise's test files with pytest, and plays the judge's part meanwhile.

Only this package imports pytest. `template` forks a tester, `grading` or `listing` does its job, and `session` holds
the stand-in for the learner's module and the stage of the test under way.
"""
