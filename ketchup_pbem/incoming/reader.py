"""The steps from bytes to a Reading, in order: who wrote it, what they typed, and what that means."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

from ketchup_pbem import tokens
from ketchup_pbem.incoming import unmarked, wishes
from ketchup_pbem.incoming.commands import certainty, meaning
from ketchup_pbem.incoming.commands.grammar import parse_line
from ketchup_pbem.incoming.guessing import classifier, details, guesses
from ketchup_pbem.incoming.message import headers, mime, robots, wrappers
from ketchup_pbem.incoming.message.limits import BRIEF, MAX_BYTES, MAX_TOKENS, WHOLE, OverLimit, Reach
from ketchup_pbem.incoming.message.lines import Clues
from ketchup_pbem.incoming.message.mime import Part
from ketchup_pbem.incoming.message.reports import Report, Verdict
from ketchup_pbem.incoming.reading import Reading
from ketchup_pbem.incoming.versions import Version, best_version, summary
from ketchup_pbem.model.commands import Away, New, Play, Say, Stop, TellHost
from ketchup_pbem.model.wishes import Situation
from ketchup_pbem.text import one_line

_RECIPIENT_HEADERS = ("to", "cc", "delivered-to", "x-original-to", "envelope-to")


def read(raw: bytes, recipients: Sequence[str] = (), envelope_sender: str | None = None) -> Reading:
    """Any bytes give a Reading. An `envelope_sender` of "" or "<>" is the null sender, and None is unknown."""
    return _read(raw, recipients, envelope_sender, WHOLE)


def skim(raw: bytes, recipients: Sequence[str] = (), envelope_sender: str | None = None) -> Reading:
    """Like `read`, but of a long body only the start is read. That is all that a stranger's mail is worth.

    Call `whole` on the result before acting for a player.
    """
    read_as_far_as = partial(_read, raw, recipients, envelope_sender)
    reading = read_as_far_as(BRIEF)
    if reading.over_limit != "text":
        return reading
    return replace(reading, over_limit=None, read_on=cache(partial(read_as_far_as, WHOLE)))


def _read(raw: bytes, recipients: Sequence[str], envelope_sender: str | None, reach: Reach) -> Reading:
    message = mime.head(raw)
    reading = _read_headers(message, recipients)
    report = Report(message, [])
    try:
        if len(raw) > MAX_BYTES:
            raise OverLimit("size")
        report = Report(message, mime.leaves(raw))
        if verdict := robots.by_form(report, reading.sender, reading.subject, envelope_sender):
            return _as_robot(reading, report, verdict)
        version = best_version(wrappers.unwrap(report.parts, reach), _clues(message, reading), reach)
    except OverLimit as over:
        # A robot's headers still count, so that an outsize bounce is not answered.
        verdict = robots.by_form(report, reading.sender, reading.subject, envelope_sender)
        verdict = verdict or robots.by_bulk_headers(message, answers_us=bool(reading.tokens))
        reading = _as_robot(reading, report, verdict) if verdict else reading
        return _refused(reading, over)
    found, lines = _distinct([*reading.tokens, *version.tokens]), tuple(line.text for line in version.typed.lines)
    reading = replace(reading, tokens=found, gist=version.typed.gist, lines=lines)
    if automatic := unmarked.as_automatic(message, reading, version):
        return automatic
    if version.typed.cut and not reach.is_brief and not reading.unsubscribe:
        return _refused(reading, OverLimit("text"))
    reading = _with_guesses(unmarked.with_absence_in_doubt(_as_person(reading, version), version), version)
    return replace(reading, over_limit="text") if version.typed.cut and reach.is_brief else reading


def _read_headers(message: Part, recipients: Sequence[str]) -> Reading:
    sender, name = headers.sender(message)
    subject = one_line(headers.decoded(message.header("subject")), 400)
    addressed = [*recipients, *(value for name in _RECIPIENT_HEADERS for value in message.headers(name))]
    found = tokens.find(" ".join(addressed))
    for header in ("in-reply-to", "references"):
        found += reversed(tokens.find(headers.decoded(" ".join(message.headers(header))[-2000:])))
    return Reading(
        sender=sender,
        sender_name=name,
        subject=headers.without_our_subject(subject),
        copied=headers.copied(message),
        fails_dmarc=headers.fails_dmarc(message),
        date=headers.date(message),
        tokens=_distinct(found + tokens.find(subject)),
        unsubscribe=tokens.redact(subject.lower(), "").strip() == "unsubscribe",
    )


def _clues(message: Part, reading: Reading) -> Clues:
    local, _, domain = headers.first_recipient(message).partition("@")
    ours = ("Ketch Up", f"{local}@{domain}", f"{local.partition('+')[0]}@{domain}") if domain else ("Ketch Up",)
    return Clues(reading.sender, reading.sender_name, ours, cache(lambda line: bool(line and parse_line(line))))


def _as_robot(reading: Reading, report: Report, verdict: Verdict) -> Reading:
    reading = replace(reading, robot=verdict.robot, why=(verdict.why,))
    found = [*reading.tokens, *report.tokens()]
    if verdict.robot in ("bounce", "delay", "abuse"):
        found = report.returned_tokens() + found
    if verdict.robot in ("bounce", "delay"):
        reading = replace(reading, diagnosis=report.diagnosis, status=report.status)
    return replace(reading, tokens=_distinct(found))


def _as_person(reading: Reading, version: Version) -> Reading:
    if reading.unsubscribe:
        # Whatever the body says is the mail client's wording.
        return replace(reading, commands=(Stop(typed="unsubscribe"),), why=("The subject asks to unsubscribe.",))
    found, why = version.meaning, list(version.why)
    if not found.commands and not found.doubt:
        meaning.add_subject(found, reading.subject)
        why.append(f"The subject gave {summary(found)}.")
    if found.doubted_by:
        why.append(f"The rule that calls for a question: {found.doubted_by}.")
    return replace(
        reading,
        commands=tuple(found.commands),
        first_line=one_line(tokens.redact(found.first_line)),
        words=one_line(tokens.redact(found.words), classifier.LONGEST),
        rest=one_line(tokens.redact(found.rest), classifier.LONGEST),
        agrees=found.agrees,
        doubt=found.doubt,
        why=tuple(why),
    )


def _with_guesses(reading: Reading, version: Version) -> Reading:
    """Guess where the grammar found nothing certain. A guess overrules its doubt only if it is sure of another wish."""
    match reading.commands:
        case [New() as game] if not any("@" in word for word in game.players):
            # Under the subject "New game", the friends are in the text or in Cc.
            if friends := (*details.addresses(reading.words), *(() if game.players else reading.copied)):
                return replace(reading, commands=(), doubt=replace(game, players=tuple(dict.fromkeys(friends))))
    has_a_move = isinstance(reading.doubt, Play) and version.meaning.doubted_by != certainty.AMONG_OTHER_WORDS
    if reading.commands or has_a_move or isinstance(reading.doubt, Say | TellHost | Away):
        return reading
    sure_at = guesses.VERY_SURE if isinstance(reading.doubt, Play) else guesses.SURE
    guessed = replace(reading, doubt=None, guesses=guesses.guess(wishes.all_words(reading), Situation(), sure_at))
    if reading.doubt and not guessed.request:
        return reading
    names = ", ".join(each.name for each in guessed.guesses)
    return replace(guessed, why=(*reading.why, f"By its words it may be: {names}.")) if names else reading


def _refused(reading: Reading, over: OverLimit) -> Reading:
    why = "Its text is encrypted or packed." if over.which == "sealed" else f"It is past the limit on {over.which}."
    return replace(reading, over_limit=over.which, why=(*reading.why, why))


def _distinct(found: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(found))[:MAX_TOKENS]
