"""One module per memory format; registry.py lists them."""
