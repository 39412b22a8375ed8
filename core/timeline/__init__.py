"""The rules of the decision timeline."""
