"""Templates: where a layout keeps its body, how a page is checked against one, and read by it."""
