"""Reading and writing models and other files."""
