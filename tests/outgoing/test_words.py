"""Each note and event has its words, and all words can be translated."""

import ast
import re
import subprocess
import sys
import textwrap
from datetime import UTC, datetime
from pathlib import Path

import pytest
from babel.messages import Catalog, pofile
from jinja2 import nodes

from ketchup_pbem import engine, languages
from ketchup_pbem.model import commands
from ketchup_pbem.model.events import Happened, seen_by_others
from ketchup_pbem.model.notes import Note
from ketchup_pbem.outgoing import Renderer, catalogues, locale, templating
from ketchup_pbem.outgoing.compose import Seen
from ketchup_pbem.outgoing.sources import BUILT_IN
from tests.support.letters import RENDERER, draft_of, turn, visible, write

PACKAGE = Path(languages.__file__).parents[1]
NOTE_MAKERS = {"Note", "Refused", "NotUnderstood", "not_understood", "tell", "refusal"}
CODES = {"kind", "code", "status", "order", "tone", "look", "part", "page", "command", "typed"}
PLACE = re.compile(r"%\(\w+\)s")


def parsed(pattern):
    environment = RENDERER.templates(RENDERER.built_in).environment
    return {file.name: environment.parse(file.read_text()) for file in BUILT_IN.glob(pattern)}


def signatures(*kinds):
    """For each macro: the arguments that it needs, and all that it takes."""
    trees = [tree for kind in kinds for files in (".j2", "/*.j2") for tree in parsed(f"words/{kind}{files}").values()]
    macros = [macro for tree in trees for macro in tree.find_all(nodes.Macro)]
    names = {macro.name: [argument.name for argument in macro.args] for macro in macros}
    assert len(names) == len(macros), "two macros share a name"
    return {m.name: (set(names[m.name][: len(m.args) - len(m.defaults)]), set(names[m.name])) for m in macros}


def calls(names):
    for file in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Call) and getattr(node.func, "id", getattr(node.func, "attr", "")) in names:
                yield f"{file.name}:{node.lineno}", node


def constants(node):
    """The texts that an expression may be: one, or either side of a condition."""
    if isinstance(node, ast.IfExp):
        return [*constants(node.body), *constants(node.orelse)]
    return [node.value] if isinstance(node, ast.Constant) else []


def test_every_note_in_the_package_has_a_macro_that_takes_its_fields():
    macros, checked = signatures("notes", "phrases"), set()
    for place, call in calls(NOTE_MAKERS):
        literal = call.args[1] if call.args[1:] else None
        fields = {each.arg for each in call.keywords} - {"where", "choices"}
        if isinstance(literal, ast.Dict):
            fields |= {key and key.value for key in literal.keys}
        spelled_out = None not in fields and (literal is None or isinstance(literal, ast.Dict))
        for code in constants(call.args[0]) if call.args else ():
            assert code in macros, f"{place}: write a macro {code} in templates/words/notes/"
            needs, takes = macros[code]
            assert not spelled_out or needs <= fields <= takes, (place, code)
            checked.add(code)
    assert len(checked) > 100
    for refusal in engine.Refusal.__subclasses__():
        assert macros[refusal.code] == ({"typed"}, {"typed"})


def test_each_maker_of_notes_is_one_that_the_package_calls():
    assert all(list(calls({name})) for name in NOTE_MAKERS)


def test_every_command_has_a_sentence_that_asks_about_it():
    macros = signatures("notes")
    missing = {f"ask_{name}" for name, kind in commands.BY_NAME.items() if not kind.facts.harmless} - {*macros}
    assert not missing, "write these macros in templates/words/notes/questions.j2"


def test_every_kind_of_event_has_a_macro_that_takes_its_details():
    macros, checked = signatures("news"), set()
    assert set(Happened) == set(macros), "each kind in model/events.py has a macro in templates/words/news/"
    for place, call in calls({"record", "announce"}):
        details = dict.fromkeys({each.arg for each in call.keywords} - {"seat"})
        has_owner = len(call.args) > 2 or any(each.arg == "seat" for each in call.keywords)
        for kind in re.findall(r"Happened\.(\w+)", " ".join(map(ast.unparse, call.args))):
            needs, takes = macros[Happened[kind]]
            shown = details if has_owner else seen_by_others(Happened[kind], details)
            assert needs <= {"who", "mine", *shown} <= takes, place
            checked.add(kind)
    assert len(checked) > 12


def test_no_sentence_stands_outside_the_catalogue():
    for name, tree in parsed("words/**/*.j2").items():
        loose = " ".join(text.data for text in tree.find_all(nodes.TemplateData)).replace("Ketch Up", "")
        assert not re.findall("[A-Za-z]+", loose), name


def disguised(text):
    """With every Latin letter made Cyrillic, but for those of the named places."""
    return re.sub(rf"({PLACE.pattern})|[A-Za-z]", lambda found: found[1] or "ж", text)


def test_a_pseudo_language_leaves_no_english_in_any_kind_of_mail(drafts, tmp_path, monkeypatch):
    catalogue = Catalog("bg", fuzzy=False)
    for message in filter(lambda each: each.id, catalogues.extract()):
        catalogue.add(message.id, tuple(map(disguised, message.id)) if message.pluralizable else disguised(message.id))
    with (tmp_path / "bg.po").open("wb") as file:
        pofile.write_po(file, catalogue)
    monkeypatch.setattr(templating, "for_language", lambda _: locale.Translated("bg", tmp_path / "bg.po"))
    monkeypatch.setattr(languages, "spell", lambda _, line: disguised(line))
    monkeypatch.setattr(languages, "own_name", disguised)
    renderer = Renderer(RENDERER.service)
    for title, draft in drafts.items():
        mail = write(draft, "bg", renderer)
        shown = " ".join([mail.message["Subject"], mail.message["From"], mail.text, visible(mail.html)])
        given = " ".join(texts_in(draft))
        allowed = set(
            re.findall("[A-Za-z]+", f"{given} Ketch Up ref Bob Hal {mail.token} {renderer.service.address}")
        ) - {"Bot"}
        left = set(re.findall("[A-Za-z]+", re.sub(r"\w+…\w+", "", shown))) - allowed
        assert not left, title


def texts_in(value):
    """What people typed and are called, and tokens: the texts of a draft that are not codes."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from (text for key, each in value.items() if key != "by" for text in texts_in(each))
    elif hasattr(value, "_fields"):
        yield from texts_in([each for name, each in value._asdict().items() if name not in CODES])
    elif isinstance(value, list | tuple):
        yield from (text for each in value for text in texts_in(each))
    elif hasattr(value, "__dataclass_fields__"):
        names = set(value.__dataclass_fields__) - CODES
        yield from texts_in([getattr(value, name) for name in names])


@pytest.mark.parametrize("code", languages.available()[1:])
def test_a_translation_keeps_the_named_places(code):
    for message in filter(lambda each: each.id, catalogues.read(code)):
        wanted = set(PLACE.findall(catalogues.forms(message.id)[-1]))
        for number, form in enumerate(catalogues.forms(message.string)):
            found = set(PLACE.findall(form))
            singular = message.pluralizable and number == 0 and found <= wanted and len(wanted - found) == 1
            assert not form or found == wanted or singular, message.id
            assert "%" not in PLACE.sub("", form).replace("%%", ""), message.id


@pytest.mark.parametrize(
    ("language", "zone", "month", "words"),
    [
        ("en", None, 1, "Friday 15 January, 13:00 Vienna time"),
        ("de", None, 7, "Donnerstag, 15. Juli, 14:00 Uhr (Ortszeit Wien)"),
        ("fr", "America/New_York", 7, "jeudi 15 juillet à 08:00 (New York)"),
        ("en", "America/New_York", 1, "Friday 15 January, 07:00 New York time"),
        ("en", "UTC", 1, "Friday 15 January, 12:00 UTC"),
    ],
)
def test_one_press_writes_each_time_in_its_readers_language_and_zone(language, zone, month, words):
    note = Note("away_span", {"until": datetime(2027, month, 15, 12, tzinfo=UTC).isoformat()})
    mail = write(draft_of(Seen(), "receipt", notes=(note,)), language, zone=zone)
    assert words in mail.text and mail.message["Content-Language"] == language
    assert f'<html lang="{language}"' in mail.html


def test_a_german_mail_names_bots_and_commands_in_german_and_offers_the_other_languages():
    mail = write(draft_of(turn(5, 5, 5)._replace(is_first_letter=True, is_newcomer=True)), "de")
    assert "Profi-Bot" in mail.text and "Hard Bot" not in mail.text + mail.html and "3 Tage" in mail.text
    assert "„Hilfe“" in mail.text and "Français → langue Français" in mail.text and "language English" in mail.text


def test_a_person_who_is_called_like_a_bot_keeps_their_name(small_club):
    small_club.run("new", "ann@players.test", "Hard Bot <bob@players.test>", "bot:easy", "--language", "de")
    text = small_club.person("ann").last.text
    assert "Hard Bot" in text and "Easy Bot" not in text


def test_english_mail_needs_no_babel():
    script = """
        import datetime, sys
        from ketchup_pbem.config.schema import Service
        from ketchup_pbem.outgoing import Envelope, Renderer, template_check
        renderer = Renderer(Service(timezone="Asia/Tokyo"))
        now = datetime.datetime.now()
        assert all(renderer.letter(draft, Envelope('token'), now) for draft in template_check.drafts())
        assert "babel" not in sys.modules
    """
    subprocess.run([sys.executable, "-c", textwrap.dedent(script)], check=True)
