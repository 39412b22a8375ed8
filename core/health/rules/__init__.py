"""One rule in each file; see `core/health/rule.py`."""
