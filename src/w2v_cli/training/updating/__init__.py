"""`--init`: train the new text's words from an earlier model's vectors, and keep all its words.

1. Before the text is read, `inheriting` takes over that model's options and text rules.
2. Each run starts from its vectors (`Earlier.fill`), and ends with all its words (`merge`).
3. Last, `restored` gives back what was not to change.
"""
