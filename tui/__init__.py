"""The workbench. It shows and asks; it holds no rule."""
