"""The project on disk: its root and settings, finding and reading its memory files, and calling git."""
