"""A model of workers that send the rows of a `tasks` table, and the cases that it judges."""
