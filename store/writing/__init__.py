"""The one way to write: journal, swap, recover, undo."""
