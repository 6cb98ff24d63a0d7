"""What is learned. Each `--arch` names a module or a folder here, which defines `OBJECTIVE`."""
