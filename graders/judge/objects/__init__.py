"""The judge's side of live objects: stand-ins for the learner's, and guarded access to the author's."""
