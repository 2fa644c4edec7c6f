"""The untrusted side: a package for each language in which learners write."""
