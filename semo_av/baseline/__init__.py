"""What is usual for a person, and for people at large."""
