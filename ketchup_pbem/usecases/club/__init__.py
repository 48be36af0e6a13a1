"""What spans games: tournaments, open tables and statistics."""
