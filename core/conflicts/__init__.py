"""Finding, ordering and deciding pairs of memories that disagree."""
