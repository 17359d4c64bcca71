"""What a daily crawl needs: which pages have changed, and which sites need a look."""
