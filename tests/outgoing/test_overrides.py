"""A host's templates. `promised/` holds each release's files whose copies must go on working."""

from pathlib import Path

import pytest

from ketchup_pbem.config.schema import Service
from ketchup_pbem.model.notes import Note
from ketchup_pbem.outgoing import Envelope, Renderer, site, template_check
from ketchup_pbem.outgoing.compose import Seen
from ketchup_pbem.outgoing.renderer import render
from tests.support.letters import draft_of

FOLDER = Path(__file__).with_name("promised")
FOOTER = '{% macro footer() %}\n{{ "Grüße vom Dachs-Club." if language == "de" else "Badgers!" }}\n{% endmacro %}\n'


def renderer_with(folder, files):
    for name, source in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(source)
    return Renderer(Service.model_validate({"templates": str(folder)}, context={"folder": folder}))


def rendered(renderer, draft):
    """Both parts, with no falling back on the built-in templates."""
    return render(renderer.templates(renderer.overridden), draft, Envelope("token"))


@pytest.mark.parametrize("release", sorted(FOLDER.iterdir()), ids=lambda folder: folder.name)
def test_copies_of_the_promised_files_show_every_mail_and_page(tmp_path, drafts, release):
    copies = {file.relative_to(release).as_posix(): file.read_text() + "Dachs" for file in release.rglob("*.j2")}
    renderer = renderer_with(tmp_path, copies | {"words/phrases.j2": FOOTER})
    assert template_check.faults(renderer) == []
    for draft in drafts.values():
        assert all("Badgers!" in part and part.rstrip().endswith("Dachs") for part in rendered(renderer, draft))
    assert all("Your hand" in part and "collects 3 points" in part for part in rendered(renderer, drafts["turn"]))
    pages = dict(site.pages(renderer.templates(renderer.overridden), [], [], []))
    assert pages and all(page.endswith("Dachs") for page in pages.values())


def test_a_copy_of_the_released_footer_stays_translated(tmp_path, drafts):
    footer = """{% macro footer() %}{% trans help=spell("help"), stop=spell("stop") %}
        Reply “{{ help }}” for help. If you reply “{{ stop }}”, we write no more, and a bot holds your seats.
        {% endtrans %} Dachs{% endmacro %}"""
    renderer = renderer_with(tmp_path, {"words/phrases.j2": footer})
    for language, words in (("de", "ein Bot vertritt dich. Dachs"), ("fr", "un robot garde ta place. Dachs")):
        assert words in render(renderer.templates(renderer.overridden, language), drafts["turn"], Envelope("token"))[0]


def test_a_layouts_own_variable_does_not_displace_the_letter(tmp_path, drafts):
    layout = (FOLDER / "0.3/layout.html.j2").read_text()
    renderer = renderer_with(tmp_path, {"layout.html.j2": '{% set body = "font-family:serif" %}' + layout})
    assert "collects 3 points" in rendered(renderer, drafts["turn"])[1]


def test_a_layout_without_the_body_is_a_fault(tmp_path):
    renderer = renderer_with(tmp_path, {"layout.txt.j2": "{{ OPENING }} {{ headline }} {{ CLOSING }} {{ mail.token }}"})
    assert template_check.faults(renderer)[0] == "a turn mail is empty, since a layout lacks the block `body`"


def test_one_macro_is_enough_and_the_rest_of_its_file_stays_built_in(tmp_path):
    renderer = renderer_with(tmp_path, {"words/notes.j2": "{% macro name_set(name) %}A fine name.{% endmacro %}"})
    draft = draft_of(Seen(), "receipt", notes=(Note("name_set", {"name": "Ann"}), Note("unqueued")))
    assert template_check.faults(renderer) == []
    assert all("A fine name." in part and "no move queued" in part for part in rendered(renderer, draft))
