"""Tournaments, open tables, spectators and statistics."""
