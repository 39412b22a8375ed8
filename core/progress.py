"""How long work tells how far it has come."""

from collections.abc import Callable

Progress = Callable[[int, int], None]
"""Called with the steps done and the total. It may raise, to stop the work."""
