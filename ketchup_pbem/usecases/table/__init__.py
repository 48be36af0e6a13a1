"""What a visitor is shown at the web table, and what they can do there."""
