"""With BRIEFLY=1 each benchmark does a little of everything, only to show that it still runs."""

import os

BRIEFLY = bool(os.environ.get("BRIEFLY"))


def scaled(full, brief=2):
    return brief if BRIEFLY else full
