"""The frozen template, and reading by it. `reading.py` has the steps in their order."""
