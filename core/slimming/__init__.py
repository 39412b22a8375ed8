"""Making what an agent starts with smaller, by moving words to where they load when needed."""
