"""Deciding what a letter says, once for its text and its HTML. Pure: facts in, blocks out."""

from ketchup_pbem.outgoing.compose.facts import Asking, Said, Seen, Summary
from ketchup_pbem.outgoing.compose.letter import letter

__all__ = ["Asking", "Said", "Seen", "Summary", "letter"]
