"""From what a letter should say to its bytes. Templates get a player's view and never a position."""

from ketchup_pbem.outgoing.draft import Draft, Summary
from ketchup_pbem.outgoing.renderer import Renderer

__all__ = ["Draft", "Renderer", "Summary"]
