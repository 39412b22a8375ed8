"""What an agent is told about the files that it touches."""
