"""The command line: thin commands, configs, output and the one error boundary."""
