"""What people typed to their agents, and which notes the agents opened."""
