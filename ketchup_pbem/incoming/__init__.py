"""From the bytes of a message to what its sender asks for. No I/O.

A possessive group is written `(?>…)*+`, never `(?:…)*+`, which early releases of Python 3.11 match wrongly.
"""

from ketchup_pbem.incoming import wishes
from ketchup_pbem.incoming.guessing.guesses import language_of
from ketchup_pbem.incoming.message.identity import fingerprint
from ketchup_pbem.incoming.message.limits import MAX_BYTES
from ketchup_pbem.incoming.reader import read, skim
from ketchup_pbem.incoming.reading import Reading

__all__ = ["MAX_BYTES", "Reading", "fingerprint", "language_of", "read", "skim", "wishes"]
