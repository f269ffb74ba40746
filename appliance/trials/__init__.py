"""Proving each part of a new stand by using it."""
