"""The agent-memory lifecycle: footers, usage, refresh and the archive."""
