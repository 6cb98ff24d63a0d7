"""Reading and writing models, in our format and in those of other tools."""
