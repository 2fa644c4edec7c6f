"""Callers that meet in a database or a store: every order of their steps, and a crash after each."""
