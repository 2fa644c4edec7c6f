"""The world that learner code runs in: virtual time, seeded chance, simulated sockets. Untrusted."""
