"""Runs Python in a confined process, on a simulated network and clock."""
