"""Versions of a memory: tracing, joining, restoring and erasing them."""
