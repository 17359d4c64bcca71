"""The report: each host's health, and every decision."""
