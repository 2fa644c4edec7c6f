"""The school's own systems: its LMS, its sign-on and its mail. All of them are optional."""
