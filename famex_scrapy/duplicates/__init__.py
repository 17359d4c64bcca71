"""Near-duplicates: method B, steps 4 to 7."""
