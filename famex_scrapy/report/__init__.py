"""The HTML report, which shows every decision."""
