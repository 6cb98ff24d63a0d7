"""Taking the text out of a file: markup, subtitles, PDF and Word."""
