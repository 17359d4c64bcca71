"""Each generator writes formulas, code and footnotes its own way. Parsing gives each one form."""
