"""The page that `explore` writes. Its HTML, CSS and JavaScript are the files beside this one."""
