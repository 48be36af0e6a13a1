"""From what a letter should say to its bytes. Templates get a player's view and never a position."""

from ketchup_pbem.outgoing.draft import Board, Draft, Line, Note, Rating, Section, Summary
from ketchup_pbem.outgoing.press import Press

__all__ = ["Board", "Draft", "Line", "Note", "Press", "Rating", "Section", "Summary"]
