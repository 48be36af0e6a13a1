"""A whole service in a folder, with a clock that tests can turn, and players who read and write real mail."""

import email
import email.policy
import json
import re
import uuid
from collections import Counter, defaultdict
from datetime import UTC, datetime
from email.message import EmailMessage
from email.utils import format_datetime, parseaddr
from functools import cached_property, partial
from html import unescape
from random import Random
from unittest import mock
from urllib.parse import unquote

from click.testing import CliRunner

from ketchup_pbem import config, engine, tokens
from ketchup_pbem.cli import ketchup
from ketchup_pbem.handler import receiving
from ketchup_pbem.service import ticking
from ketchup_pbem.usecases.office import Office

SERVICE = "ketchup@game.test"


def toml(settings):
    return "".join(
        f"[{section}]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
        for section, keys in settings.items()
    )


def deck_for(hands, seed=0):
    """A deck that gives each seat these cards: the first three as its hand, the rest to draw in that order."""
    wanted = [[int(card) for card in hand.split()] for hand in hands]
    rest = list((Counter(engine.DECK) - Counter(card for hand in wanted for card in hand)).elements())
    Random(seed).shuffle(rest)
    deck = [None] * len(engine.DECK)
    for seat, hand in enumerate(wanted):
        for place, card in zip(reversed(range(seat, len(deck), len(hands))), hand, strict=False):
            deck[place] = card
    return [card or rest.pop() for card in deck]


def compose(sender, to, subject, body, date=None, **headers):
    message = EmailMessage(email.policy.SMTP.clone(max_line_length=998))
    message["From"], message["To"], message["Subject"] = sender, to, subject
    message["Date"] = format_datetime(date or datetime.now(UTC))
    message["Message-ID"] = f"<{uuid.uuid4().hex}@players.test>"
    for name, value in headers.items():
        message[name.replace("_", "-")] = value
    message.set_content(body)
    return message


class Mail:
    """A letter of ours, as its reader has it."""

    def __init__(self, raw):
        self.raw = raw
        head = email.message_from_bytes(re.split(rb"\r?\n\r?\n", raw, maxsplit=1)[0])
        self.to, self.kind, self.game = head["To"], head["X-Ketchup-Mail"], head["X-Ketchup-Game"]
        self.id, self.reply_to = head["Message-ID"], parseaddr(head["Reply-To"])[1]
        self.token = tokens.find(self.id)[0]

    def __repr__(self):
        return f"<{self.kind} mail to {self.to}>"

    @cached_property
    def message(self):
        return email.message_from_bytes(self.raw, policy=email.policy.default)

    @cached_property
    def text(self):
        return self.message.get_body(("plain",)).get_content().replace("\r\n", "\n")

    @cached_property
    def html(self):
        return self.message.get_body(("html",)).get_content().replace("\r\n", "\n")

    @property
    def hand(self):
        (line,) = re.findall(r"(?m)^Your hand: (.*)$", self.text)
        return line

    @property
    def buttons(self):
        """Each button's command, in order, with the address, subject and body of the mail that it opens."""
        found = {}
        for to, subject, body in re.findall(
            r'href="mailto:([^?]+)\?subject=([^&]*)&body=([^"]*)"', unescape(self.html)
        ):
            command = "say" if tokens.TALK in unquote(body) else unquote(body).splitlines()[0]
            found.setdefault(command, (unquote(to), unquote(subject), unquote(body)))
        return found

    @property
    def moves(self):
        return [command for command in self.buttons if command[0].isdigit()]

    def answer(self, typed, sender=None, date=None, **headers):
        quote = "".join(f"> {line}\n" for line in self.text.splitlines())
        body = f"{typed}\n\nOn Monday, Ketch Up <{SERVICE}> wrote:\n{quote}"
        subject = f"Re: {self.message['Subject']}"
        return compose(sender or self.to, self.reply_to, subject, body, date, In_Reply_To=self.id, **headers)


class Person:
    def __init__(self, club, address):
        self.club, self.address, self.mails, self._read = club, address, [], 0

    @property
    def last(self):
        return self.mails[-1]

    @property
    def turn(self):
        """The latest mail that has moves. A short answer has none."""
        return next(mail for mail in reversed(self.mails) if mail.moves)

    def unread(self):
        fresh, self._read = self.mails[self._read :], len(self.mails)
        return fresh

    def kinds(self):
        return [mail.kind for mail in self.unread()]

    def send(self, message):
        """Deliver it, and return the one answer, or None."""
        self.unread()
        self.club.deliver(message)
        answers = self.unread()
        assert len(answers) <= 1, answers
        return answers[0] if answers else None

    def reply(self, typed, to=None, sender=None, date=None, **headers):
        return self.send((to or self.last).answer(typed, sender, date or self.club.now, **headers))

    def tap(self, command, on=None):
        return self.send(compose(self.address, *(on or self.last).buttons[command], self.club.now))

    def write(self, body, subject="hello"):
        return self.send(compose(self.address, SERVICE, subject, body, self.club.now))


class Club:
    def __init__(self, folder, url="sqlite:///ketchup.db"):
        self.folder, self.config_file = folder, folder / "config.toml"
        self.now = datetime(2027, 3, 1, 12, tzinfo=UTC)
        self.settings = defaultdict(
            dict,
            service={"address": SERVICE, "host_name": "Hal", "timezone": "Europe/Vienna"},
            database={"url": url},
            send={"maildir": "Maildir"},
        )
        self.people, self.office, self.game = {}, None, None
        self.configure()

    def configure(self, **sections):
        """Lay these settings over the config, and open the service anew."""
        for section, keys in sections.items():
            self.settings[section].update(keys)
        self.config_file.write_text(toml(self.settings))
        self.close()
        self.office = Office(config.load(self.config_file, environ={}), lambda: self.now)

    def close(self):
        if self.office:
            self.office.database.close()

    def person(self, name):
        address = name if "@" in name else f"{name}@players.test"
        return self.people.setdefault(address, Person(self, address))

    def start(self, *names, hands=None, options=()):
        """Start a game as the host would, and return its people with their first mail read."""
        seats = [name if name.startswith("bot") else self.person(name).address for name in names]
        if hands:
            (self.folder / "deck").write_text(" ".join(map(str, deck_for(hands))))
            options = [*options, "--deck", self.folder / "deck"]
        self.game = self.json("new", *seats, *options)["id"]
        people = [self.people[seat] for seat in seats if seat in self.people]
        for person in people:
            person.unread()
        return people[0] if len(people) == 1 else people

    def invoke(self, *words, input=None):
        with mock.patch("ketchup_pbem.cli.wiring.Office", partial(Office, clock=lambda: self.now)):
            words = ["--config", str(self.config_file), *map(str, words)]
            result = CliRunner().invoke(ketchup, words, input=input, catch_exceptions=False, prog_name="ketchup")
        self.collect()
        return result

    def run(self, *words):
        result = self.invoke(*words)
        assert result.exit_code == 0, result.output
        return result.stdout

    def json(self, *words):
        return json.loads(self.run(*words, "--json"))

    def error(self, *words):
        """The one line with which the command fails."""
        result = self.invoke(*words)
        assert result.exit_code != 0 and result.stdout == "", result.output
        (line,) = result.stderr.splitlines()
        return line

    def show(self, game=None):
        return self.json("show", game or self.game)

    @property
    def moves(self):
        return self.show()["moves"]

    def receive(self, message, sender=None, to=None):
        """Hand a message in, and send nothing."""
        raw = message if isinstance(message, bytes) else message.as_bytes()
        receiving.receive(self.office, raw, receiving.Envelope(sender, [to] if to else []))

    def deliver(self, message, sender=None, to=None):
        self.receive(message, sender, to)
        ticking.send(self.office, patient=True)
        self.collect()

    def wait(self, duration):
        self.now += config.parse_duration(duration)

    def tick(self, after=None):
        if after:
            self.wait(after)
        ticking.tick(self.office)
        self.collect()

    def collect(self):
        for file in sorted(
            self.folder.glob("Maildir/new/*"), key=lambda file: list(map(int, re.findall(r"\d+", file.name)))
        ):
            mail = Mail(file.read_bytes())
            self.person(mail.to).mails.append(mail)
            file.unlink()

    def play_out(self, *people):
        """Play the most cards at each turn, until nobody has a turn mail to answer."""
        while mover := next((one for one in people if one.last.kind == "turn"), None):
            mover.tap(max(mover.last.moves, key=len))
