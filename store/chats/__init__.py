"""Reading this project's transcripts, and what is kept of them."""
