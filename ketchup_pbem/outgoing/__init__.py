"""From what a letter should say to its bytes. All of it is made from a player's view, and never from a position."""

from ketchup_pbem.outgoing.draft import Draft, Envelope
from ketchup_pbem.outgoing.renderer import Renderer

__all__ = ["Draft", "Envelope", "Renderer"]
