"""The demo still imports this."""

from memdesk.core.audit.pairs import checked

__all__ = ["checked"]
