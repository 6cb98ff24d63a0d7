"""Three ways to train one round. Everything else is shared by the loop."""
