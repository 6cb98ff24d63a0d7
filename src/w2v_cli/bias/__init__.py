"""`bias`: measuring stereotypes in a model, and hiding a direction."""
