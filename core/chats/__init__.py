"""The person's chats with their agents: one reader for each program, and what the chats teach."""
