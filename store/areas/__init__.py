"""One small object per area of the product, reached through Workspace."""
