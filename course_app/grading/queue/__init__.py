"""The grading queue. The database holds every job, and a dispatcher only wakes the workers."""
