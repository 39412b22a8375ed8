"""What things mean. No files, SQL, clock or terminal: text and the time are arguments."""
