"""Checks on a workspace, and the fixes they offer."""
