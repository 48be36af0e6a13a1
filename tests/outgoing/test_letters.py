"""What holds for every mail that we write."""

import re
import textwrap
from contextlib import closing
from random import Random

import pytest

from ketchup_pbem import engine, incoming, languages, tokens
from ketchup_pbem.incoming.commands.grammar import parse_line
from ketchup_pbem.outgoing.blocks import Holdings, Moves, Paragraph
from ketchup_pbem.outgoing.draft import flattened
from ketchup_pbem.outgoing.sources import BUILT_IN
from tests.support.club import SERVICE, Club, compose
from tests.support.letters import draft_of, turn, visible, with_board, write


def test_the_gallery_has_every_kind(gallery):
    assert gallery["refusal"].kind == "refusal" and "Play 3 5?" in gallery["near miss"].html
    assert {mail.kind for mail in gallery.values()} >= {
        *("turn", "status", "result", "refusal", "reminder", "invitation", "confirmation", "notice", "receipt"),
        *("help", "rules", "history", "games", "ratings", "commands", "settings", "stats", "review"),
    }


def test_every_mail_is_well_formed_small_and_quiet(all_mail):
    for title, mail in all_mail.items():
        message = mail.message
        assert not any(part.defects for part in message.walk()), title
        assert len(mail.raw) < 30_000 and max(map(len, mail.raw.splitlines())) < 200, title
        assert message["Auto-Submitted"].startswith("auto-") and "OOF" in message["X-Auto-Response-Suppress"]
        assert not re.search(r"(?i)https?:(?!//club.test/)|<img|<script|url\(", mail.html), title
        assert all(mail.token in place for place in (mail.reply_to, message["References"], mail.text, mail.html))
        # Gmail folds what follows the last new text, so the mail must end in something new.
        assert mail.text.split()[-1] == visible(mail.html).split()[-1] == mail.token
        assert incoming.read(mail.raw).robot == "own"


def test_a_player_has_one_thread_a_game_and_sees_whose_turn_it_is(small_club):
    ann, bob = small_club.start("ann", "bob", "bot")
    ann.reply("7 7 7 7")
    small_club.tick("1d")
    small_club.run("cancel", 1)
    anns = [mail.message for mail in ann.mails]
    leads = ["Your turn, Ann | "] * 3 + ["This game was cancelled | "]
    assert [one["Subject"] for one in anns] == [f"{lead}Ketch Up: Ann vs Bob and Bot (game 1)" for lead in leads]
    assert bob.mails[0].message["Subject"].startswith("Ketch Up: Bob")
    assert {message["From"].addresses[0].display_name for message in anns} == {"Ketch Up"}
    roots = {message["References"].split()[0] for message in anns}
    assert len(roots) == 1 and bob.last.message["References"].split()[0] not in roots


@pytest.mark.parametrize("language", languages.available())
def test_a_preview_is_the_same_whatever_the_hand(drafts, language):
    """Inboxes show up to 255 letters, and Thunderbird's summary of a thread 300 of the text part."""
    for title, draft in drafts.items():
        blocks = list(flattened(draft.blocks))
        private = [at for at, block in enumerate(blocks) if shows_the_hand(block)]
        if private:
            start = write(draft._replace(blocks=tuple(blocks[: private[0]])), language)
            for shown, length in ((start.text, 300), (visible(start.html), 255)):
                before_the_footer = shown.strip().rsplit("\n", 2)[0]
                assert len(" ".join(before_the_footer.split())) >= length, title


def shows_the_hand(block):
    is_in_a_list = isinstance(block, Paragraph) and getattr(block.text, "code", "") in ("you_hold", "unseen")
    return is_in_a_list or isinstance(block, Moves) or (isinstance(block, Holdings) and block.hand)


def test_no_line_or_subject_of_ours_reads_as_a_command_that_changes_anything(all_mail):
    """But for the cells of a table of results, which stand in no mail that can take a move."""
    for title, mail in all_mail.items():
        html = re.sub(r'(?s)<table width="100%" cellpadding="5".*?</table>', "", mail.html)
        for line in [mail.message["Subject"], *mail.text.splitlines(), *visible(html).splitlines()]:
            command = parse_line(line.strip())
            assert command is None or command.facts.harmless, (title, line)


@pytest.mark.parametrize("language", languages.available())
def test_an_unmarked_quote_that_has_lost_its_first_line_changes_nothing(drafts, language):
    for title, draft in drafts.items():
        mail = write(draft, language)
        # A player whose name is a command can still make a line of ours read as one.
        for text in () if re.search("New Bob|Say|Name 35", mail.text) else (mail.text, visible(mail.html)):
            body = "thanks\n\n" + text.strip().partition("\n")[2]
            reading = incoming.read(compose(mail.to, SERVICE, "Re: Ketch Up", body).as_bytes())
            assert all(command.facts.harmless for command in reading.commands), title


@pytest.mark.parametrize("seed", range(3))
def test_no_quote_of_ours_yields_a_command_or_hides_a_typed_one(all_mail, seed):
    rng = Random(seed)
    for title, mail in all_mail.items():
        lines = rng.choice([mail.text, visible(mail.html)]).splitlines()
        width, mark = rng.choice([30, 55, 72, 999]), rng.choice(["", "", "> ", ">> ", "    ", "| "])
        header = rng.choice(
            ["", "Am Montag schrieb Ketch Up:", "-----Original Message-----", f"Von: {SERVICE}\nAn: Ann"]
        )
        quote = "\n".join([header, *(mark + piece for line in lines for piece in textwrap.wrap(line, width) or [""])])
        for body, expected in ((f"thanks\n\n{quote}", 0), (f"4 6\n\n{quote}", 1), (f"{quote}\n\n4 6", 1)):
            reading = incoming.read(compose(mail.to, SERVICE, f"Re: {mail.message['Subject']}", body).as_bytes())
            assert len(reading.commands) == expected and reading.move == ((4, 6) if expected else None), (title, body)


def test_an_html_reply_that_holds_ours_unmarked_yields_only_what_was_typed(all_mail):
    for title, mail in all_mail.items():
        reply = compose(mail.to, SERVICE, "Re: Ketch Up", "")
        reply.set_content(f"<p>4 6</p>{mail.html}", subtype="html")
        assert [command.typed for command in incoming.read(reply.as_bytes()).commands] == ["4 6"], title


def test_every_button_sends_a_command_with_a_token(all_mail):
    for mail in all_mail.values():
        for command, (_, subject, body) in mail.buttons.items():
            reading = incoming.read(compose(mail.to, SERVICE, subject, body).as_bytes())
            assert len(reading.commands) == len(reading.tokens) == 1, command


def test_the_buttons_say_what_they_do_in_both_parts(gallery):
    mail = gallery["turn"]
    in_text = re.findall(r"(?m)^• ([3-7 ]+?)(?: → (.*))?$", mail.text)
    assert in_text == re.findall(r"Play ([3-7 ]+)</b> ([^<]*)", mail.html)
    assert mail.moves == ["3", "3 5", "3 5 7", "3 7", "5", "5 7", "7"], "those that collect, and then by their cards"
    assert in_text[0] == ("3", "collects 3 points") and in_text[-1] == ("7", "")


def test_no_arrow_points_at_nothing_and_no_dot_stands_before_a_heading(all_mail):
    for title, mail in all_mail.items():
        assert not re.search(r"(?m)→ *$|^ *·", mail.text + visible(mail.html)), title


def test_every_mail_with_a_seats_link_warns_against_forwarding_in_both_parts(gallery):
    linked = [mail for title, mail in gallery.items() if 'data-part="table"' in mail.html and title != "spectator"]
    assert len(linked) > 10 and all("not forward" in mail.text and "not forward" in mail.html for mail in linked)


def test_two_long_names_are_never_shortened_to_the_same_text():
    names = ("Ann", "Grandma Theresia", "Grandma Thekla Maria", "Uncle Maximilian")
    text = write(draft_of(with_board(turn(4, 4, 0), names=names))).text
    assert "Grandma Theresia" in text and "Grandma Thekla Maria" in text and "Uncle Maxi…an" in text


def test_a_button_is_short_and_little_is_hidden(all_mail):
    for title, mail in all_mail.items():
        assert len(re.findall(r"display:none|font-size:0|visibility", mail.html)) <= 2, title
        for label in re.findall(r"(?s)<a [^>]*body=\d[^>]*>(.*?)</a>", mail.html):
            assert len(re.sub(r"<[^>]*>|✉&#xfe0e;", "", label)) < 60, (title, label)


@pytest.mark.parametrize("seed", range(4))
def test_reshuffling_what_a_player_cannot_see_changes_nothing_in_their_mail(tmp_path, seed):
    rng = Random(seed)
    deck, moves = list(engine.shuffled(rng)), []
    position = engine.deal(deck, 3)
    for _ in range(rng.randrange(3, 12)):
        moves.append(rng.choice(engine.legal_moves(position)))
        position = engine.play(position, position.to_move, moves[-1])
    # Every pile is hidden, and of the others' hands at least the cards drawn after their last move.
    last_drawn = [0, *(len(moves[seat::3][-1]) for seat in (1, 2))]
    hidden = [p for s in range(3) for p in list(range(s, 106, 3))[: len(position.piles[s]) + last_drawn[s]]]
    other = deck.copy()
    for place, source in zip(hidden, rng.sample(hidden, len(hidden)), strict=True):
        other[place] = deck[source]
    assert engine.replay(other, 3, moves).hands[1:] != position.hands[1:]

    def anns_last_mail(cards, name):
        (tmp_path / name).mkdir()
        (tmp_path / name / "deck").write_text(" ".join(map(str, cards)))
        with closing(Club(tmp_path / name)) as club:
            people = club.start("ann", "bob", "cy", options=["--deck", tmp_path / name / "deck"])
            for number, move in enumerate(moves):
                people[number % 3].reply(" ".join(map(str, move)))
            people[0].reply("history")
            return [tokens.redact(mail.message["Subject"] + mail.text + mail.html) for mail in people[0].mails]

    assert anns_last_mail(deck, "one") == anns_last_mail(other, "two")


def test_the_longest_mails_are_cut_to_size(small_club):
    club = small_club
    club.run("new", *(f"{'語' * 23}{number} <p{number}@players.test>" for number in range(5)))
    people = [club.person(f"p{number}") for number in range(5)]
    for person in people:
        person.reply("\n".join(f"say {number} {'<語' * 99}" for number in range(6)))
    for _ in range(12):
        club.run("new", people[0].address, "bot")
    answer = people[0].reply("history\nhelp\nrules\ngames\nratings", to=people[0].mails[0])
    club.tick("1d")
    assert "did not fit" in answer.text and answer.moves and people[0].last.moves
    reminder = people[0].last  # It counts for thirteen games, and so may be longer rather than leave one out.
    assert reminder.kind == "reminder" and "did not fit" not in reminder.text and len(reminder.raw) < 95_000
    others = [mail for person in people for mail in person.mails if mail is not reminder]
    assert max(len(mail.raw.replace(b"\n", b"\r\n")) for mail in others) < 30_000


def test_a_host_can_override_a_template_and_a_broken_one_costs_no_mail(small_club, caplog):
    club, folder = small_club, small_club.folder / "mine"
    folder.mkdir()
    layout = (BUILT_IN / "layout.txt.j2").read_text().replace("block body", "block body required")
    (folder / "layout.txt.j2").write_text(f"Deine Karten\n{layout}")
    club.configure(service={"templates": "mine"})
    ann, _ = club.start("ann", "bob")
    assert "Deine Karten" in ann.last.text and ann.last.moves
    (folder / "layout.txt.j2").write_text("{{ no_such.thing }}")
    result = club.invoke("resend", 1)
    assert ann.last.hand and "built-in ones were used" in result.stderr
