"""The methods that choose a page's body."""
