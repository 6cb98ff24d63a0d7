"""The style, labels and legends that all plots share. Matplotlib is imported only to draw."""
