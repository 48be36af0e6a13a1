"""A host's templates. `released/` holds those of the first release, which hosts have copied and changed."""

import json
import re
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from ketchup_pbem.config.schema import Service
from ketchup_pbem.outgoing import Draft, Note, Press, Section, proofs, sources
from ketchup_pbem.outgoing.press import render

FOLDER = Path(__file__).with_name("released")
RELEASED = {file.relative_to(FOLDER).as_posix(): file.read_text() for file in sorted(FOLDER.rglob("*.j2"))}


def press_with(folder, files):
    for name, source in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(source)
    return Press(Service.model_validate({"templates": str(folder)}, context={"folder": folder}))


def rendered(press, draft):
    """Both parts, with no falling back on the built-in templates."""
    return render(press.templates(press.overridden, draft.language), draft)


def touched(name):
    """The released file with a change in every macro, so that all of it counts as the host's own."""
    return re.sub(r"(?={% *endmacro|{%- *endmacro)", "{# ours #}", RELEASED[name]) + "{# ours #}"


def test_the_fingerprints_are_those_of_the_released_templates():
    marks = {name: sources.fingerprint(source) for name, source in RELEASED.items()}
    for name, source in RELEASED.items():
        marks |= {f"{name} {macro}": mark for macro, mark in sources.fingerprints(source).items()}
    assert marks == json.loads(Path(sources.__file__).with_name("released.json").read_text())


@pytest.mark.parametrize(
    "names",
    [*([name] for name in RELEASED), list(RELEASED), *(Random(seed).sample(list(RELEASED), 7) for seed in range(4))],
    ids=lambda names: names[0] if len(names) == 1 else str(len(names)),
)
def test_any_mix_of_released_and_new_templates_shows_every_mail(tmp_path, names):
    press = press_with(tmp_path, {name: touched(name) for name in names})
    assert proofs.faults(press) == []
    for draft in proofs.drafts():
        extras = {
            "sections": [Section(Note("name_set", {"name": "Title"}), rows=[["Cell", 4]])],
            "choices": [("seek off", Note("name_set", {"name": "Label"}))],
            "question": Note("name_set", {"name": "Asked"}),
        }
        for part in rendered(press, replace(draft, **extras)):
            assert all(word in part for word in ("Title", "Cell", "Label", "seek off", "Asked")), draft.kind
            assert "Away" not in part


def test_files_copied_without_a_change_give_way_to_todays(tmp_path):
    press = press_with(tmp_path, {name: source.replace("\n", "\r\n") for name, source in RELEASED.items()})
    for draft in proofs.drafts():
        assert rendered(press, draft) == render(press.templates(press.built_in), draft)


def test_a_changed_macro_wins_and_the_rest_of_its_file_is_todays(tmp_path):
    words = RELEASED["words/phrases.j2"].replace("{% macro footer() %}", "{% macro footer() %}Badgers! ")
    parts = RELEASED["parts.html.j2"].replace("#6d3a9c", "#0a0b0c")
    press = press_with(tmp_path, {"words/phrases.j2": words, "parts.html.j2": parts})
    text, html = rendered(press, next(proofs.drafts()))
    assert "Badgers!" in text and "Badgers!" in html and "#0a0b0c" in html
    homes = press.overridden.homes("words/phrases.j2")
    assert [macro for macro, home in homes.items() if not home.startswith(sources.OURS)] == ["footer"]


def test_one_macro_is_enough_and_may_lack_newer_fields(tmp_path):
    press = press_with(tmp_path, {"words/notes/club.j2": "{% macro name_set() %}A fine name.{% endmacro %}"})
    draft = Draft("receipt", "Ann", [Note("name_set", {"name": "Ann"}), Note("unqueued")])
    assert proofs.faults(press) == []
    assert all("A fine name." in part and "no move queued" in part for part in rendered(press, draft))
