"""Finding a query in a text, and quoting it as it was written."""
