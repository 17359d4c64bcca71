"""Learning templates from pages. `learn.py` has the stages in their order."""
