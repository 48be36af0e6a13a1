import pytest

from ketchup_pbem.incoming import read
from ketchup_pbem.incoming.commands import Stop

TOKEN, OLDER = "ku1" + "a" * 17, "ku1" + "b" * 17
RETURNED = f"References: <{OLDER}@g>\nMessage-ID: <{TOKEN}@g>\nX-Ketchup-Mail: turn\n\n3 5"


@pytest.mark.parametrize(
    ("headers", "robot"),
    [
        ({"X_Ketchup_Mail": "turn"}, "own"),
        ({"Auto_Submitted": "Auto-Replied (vacation)"}, "vacation"),
        ({"Auto_Submitted": "auto-generated"}, "automatic"),
        ({"Subject": "Automatische Antwort: Ketch Up"}, "vacation"),
        ({"Subject": "[EXT] Automatic reply: Ketch Up"}, "vacation"),
        ({"Subject": "Ann Lee is out of the office"}, "vacation"),
        ({"Subject": "Read: Ketch Up"}, "receipt"),
        ({"From": "Mail Delivery Service <mds@x.example>"}, "bounce"),
        ({"Return_Path": "<>"}, "automatic"),
        ({"List_Id": "<club.example>"}, None),
        ({"Precedence": "bulk"}, None),
        ({"X_MS_Exchange_Inbox_Rules_Loop": "ann@x.example"}, "automatic"),
        ({"X_MS_Exchange_Inbox_Rules_Loop": "host@g.example"}, None),
        ({"Auto_Submitted": "no (really)"}, None),
        ({"X_Auto_Response_Suppress": "All"}, None),
        ({"Disposition_Notification_To": "ann@x.example"}, None),
        ({"From": "postmaster@x.example"}, None),
        ({"Subject": "Out of office next week"}, None),
        ({"Subject": "Delivery failure?"}, None),
    ],
)
def test_headers_tell_robots_from_people(raw_mail, headers, robot):
    reading = read(raw_mail("3 5", **headers))
    assert (reading.robot, reading.move) == (robot, None if robot else (3, 5))


@pytest.mark.parametrize(("sender", "robot"), [("", "automatic"), ("<>", "automatic"), (None, None), ("ann@x", None)])
def test_a_null_sender_is_no_person(raw_mail, sender, robot):
    assert read(raw_mail("3"), envelope_sender=sender).robot == robot


@pytest.mark.parametrize(
    ("part", "robot"),
    [
        (("message/feedback-report", ""), "abuse"),
        (("message/rfc822", "X-HmXmrOriginalRecipient: ann@x"), "abuse"),
        (("message/disposition-notification", ""), "receipt"),
        (("text/vnd.google.email-reaction+json", "{}"), "reaction"),
        (("message/delivery-status", "Action: delayed"), "delay"),
        (("message/delivery-status", "Action: relayed"), "receipt"),
    ],
)
def test_a_report_is_known_by_its_part(raw_mail, part, robot):
    assert read(raw_mail([("text/plain", "3"), part])).robot == robot


def test_an_outlook_reaction_is_known_by_its_first_line(raw_mail):
    assert read(raw_mail("[like]  Ann Lee reacted to your message:")).robot == "reaction"


def test_a_bounce_names_the_letter_and_the_cause(raw_mail):
    status = "Action: failed\nDiagnostic-Code: smtp; 550 nobody\n  of that name"
    reading = read(raw_mail([("message/delivery-status", status), ("message/rfc822", RETURNED)]))
    assert (reading.robot, reading.tokens, reading.diagnosis) == ("bounce", (TOKEN, OLDER), "550 nobody of that name")


@pytest.mark.parametrize(("words", "robot"), [("552 box too full", "bounce"), ("451 busy; we will retry", "delay")])
def test_a_free_form_notice_is_a_bounce_unless_it_only_warns(raw_mail, words, robot):
    reading = read(raw_mail(f"Sorry.\n{words}\n\n{RETURNED}", From="MAILER-DAEMON"))
    assert (reading.robot, reading.tokens[0], reading.diagnosis) == (robot, TOKEN, words)


def test_unsubscribing_works_for_people_and_robots_but_not_in_a_reply(raw_mail):
    person = read(raw_mail("Please remove me", Subject=f"unsubscribe {TOKEN}"))
    robot = read(raw_mail(Subject="Unsubscribe", Auto_Submitted="auto-replied"))
    reply = read(raw_mail(Subject=f"Re: unsubscribe {TOKEN}"))
    assert (person.unsubscribe, person.commands, person.tokens) == (True, (Stop(),), (TOKEN,))
    assert (robot.unsubscribe, robot.commands) == (True, ())
    assert (reply.unsubscribe, reply.commands) == (False, ())


def test_a_robot_may_give_itself_away_only_in_its_body(raw_mail):
    assert read(raw_mail("This is an automatic reply. Back on\n5/6")).robot == "automatic"
    returned = [("text/plain", "Viesti ei mennyt perille."), ("message/rfc822", RETURNED)]
    assert read(raw_mail(returned, From="postmaster@x.example", Subject="Virhe")).robot == "bounce"
