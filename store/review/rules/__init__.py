"""One rule in each file, for those that need a part of the store; see `core/health/rule.py`."""
