"""`explore`: one page to search and send on. Its HTML, CSS and JavaScript are in web/."""
