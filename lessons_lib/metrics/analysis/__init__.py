"""Chapters 7 to 10: explaining a number, diagnosing a model, and comparing two."""
