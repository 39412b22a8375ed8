"""Everything that touches disk. Workspace is the front door."""
