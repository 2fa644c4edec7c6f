"""The trusted side: plays a scenario against a sandbox, records the run and judges it."""
