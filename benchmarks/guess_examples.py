"""The sentences that the guesses are trained on."""

import hashlib

from ketchup_pbem import languages


def examples():
    """Each sentence with its label and language. The phrases of the commands count too."""
    for code in languages.available():
        label, labels = None, set()
        for line in (languages.FOLDER / code / "requests.txt").read_text(encoding="utf-8").splitlines():
            if line.startswith("[") and line.endswith("]"):
                labels.add(label := line[1:-1])
            elif line:
                yield line, label, code
        words = languages.word_list(code)
        for label, phrases in [*words["commands"].items(), *words["perhaps"].items()]:
            if label in labels:
                yield from ((phrase.strip(), label, code) for phrase in phrases.split(","))


def digest():
    return hashlib.sha256(repr(list(examples())).encode()).hexdigest()[:16]
