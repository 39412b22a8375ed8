"""Answering what is known about a file, for `about` and its hook."""
