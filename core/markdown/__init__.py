"""Reading and splicing Markdown without disturbing the bytes around an edit."""
