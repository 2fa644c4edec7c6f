"""The grading queue. The database is the truth; a dispatcher only wakes the workers."""
