"""How long we go on answering. A confused person gets many answers; a program must not be able to loop."""

from datetime import timedelta

from ketchup_pbem.store.tables import Player
from ketchup_pbem.usecases.core import caps, people
from ketchup_pbem.usecases.core.answers import Answer, tell
from ketchup_pbem.usecases.core.work import Work

ANSWERS_AN_HOUR = 20
DIFFERENT_MAILS = 10  # Answered in a row, though we understood none of them
SAME_MAILS = 3  # A program repeats itself.
UNPROVEN_A_DAY = 10


def for_a_command(work: Work, player: Player, played: bool) -> Answer | None:
    """What to add to the answer to a mail that we understood. None if it gets no answer; a move always does."""
    caps.answer_again(work, player)
    if played:
        return Answer()
    # The whole address, tag and all: people who share a mailbox by tags each get their answers.
    return _counted(work, caps.key(f"answers {player.address}"), ANSWERS_AN_HOUR, caps.HOUR, tell("answered_enough"))


def for_a_mail_without_a_token(work: Work, player: Player) -> Answer | None:
    """Anyone can forge such a mail, so its answers are counted apart from those that the player's own replies get."""
    daily = caps.key(f"answers without a token {player.address}")
    return _counted(work, daily, UNPROVEN_A_DAY, caps.DAY, tell("only_replies_now"))


def _counted(work: Work, key: str, limit: int, window: timedelta, last_words: Answer) -> Answer | None:
    left = limit - caps.used(work, key)
    if left <= 0:
        return None
    caps.spend(work, key, window)
    return Answer() if left > 1 else last_words


def for_an_unreadable_mail(work: Work, player: Player, gist: str) -> Answer | None:
    """What to add to the answer to a mail that we did not understand. None if it gets no answer."""
    count, gists = player.idle_answers + 1, [*player.idle_gists, gist]
    if count > DIFFERENT_MAILS or gists.count(gist) > SAME_MAILS:
        return None
    for each in people.at_address(work, player.address):  # One responder answers for the whole mailbox.
        each.idle_answers, each.idle_gists = count, gists
    if count < DIFFERENT_MAILS and gists.count(gist) < SAME_MAILS:
        return Answer()
    if caps.allow(work, caps.key("riddles", player.address), 1, caps.DAY):
        work.tell_host(
            f"{player.name} <{player.address}> wrote {count} mails in a row that were not understood, and is no longer "
            "answered until they send a command or their turn comes; they may need your help"
        )
    return tell("going_silent")
