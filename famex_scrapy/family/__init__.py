"""Many pages: grouping and holding, the dictionary, the learned template."""
