"""A terminal workbench for reviewing what AI coding agents remember."""

__version__ = "0.3.2"
