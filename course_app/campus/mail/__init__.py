"""Invitations, links that verify an address, and links for a forgotten password, sent by SMTP."""
