"""A repository's history, and when it and the scans first saw each wording."""
