"""`drift`: how words differ between the models of periods or groups."""
