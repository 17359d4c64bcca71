"""What a page says about itself: title, date, credits and language."""
