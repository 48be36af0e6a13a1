"""Keeping each language's `messages.po` in step with the templates. `make catalogues` runs this."""

from collections.abc import Sequence
from pathlib import Path

from babel.messages import Catalog, pofile
from babel.messages.extract import extract_from_file

from ketchup_pbem import languages
from ketchup_pbem.outgoing.sources import BUILT_IN

_HEADER = "# What players read: {name}."


def extract() -> Catalog:
    """Every translatable message of the built-in templates, with the files that use it."""
    found = Catalog(project="ketchup-pbem")
    for file in sorted(BUILT_IN.rglob("*.j2")):
        options = {"trimmed": "true", "silent": "false"}
        for _, message, _, _ in extract_from_file("jinja2.ext:babel_extract", file, options=options):
            found.add(message, locations=[(file.relative_to(BUILT_IN).as_posix(), 0)])
    return found


def read(code: str) -> Catalog:
    """A language's catalogue, or an empty one."""
    if not _file(code).exists():
        header = _HEADER.format(name=languages.own_name(code))
        return Catalog(code, project="ketchup-pbem", header_comment=header, fuzzy=False)
    with _file(code).open("rb") as source:
        return pofile.read_po(source)


def write(code: str, catalogue: Catalog) -> None:
    catalogue.msgid_bugs_address = catalogue.last_translator = catalogue.language_team = ""
    with _file(code).open("wb") as target:
        pofile.write_po(target, catalogue, width=120, ignore_obsolete=True, include_lineno=False)


def forms(text: str | Sequence[str] | None) -> Sequence[str]:
    """A message's text, or each of its plural forms."""
    return [text or ""] if text is None or isinstance(text, str) else text


def _file(code: str) -> Path:
    return languages.FOLDER / code / "messages.po"


def main() -> None:
    messages = extract()
    for code in languages.available()[1:]:
        catalogue = read(code)
        catalogue.update(messages, no_fuzzy_matching=True, update_creation_date=False)
        write(code, catalogue)
        empty = sum(not all(forms(each.string)) for each in catalogue if each.id)
        print(f"{_file(code)}: {empty} of {len(catalogue)} messages need translating")


if __name__ == "__main__":
    main()
