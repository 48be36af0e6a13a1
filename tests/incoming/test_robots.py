import pytest

from ketchup_pbem.incoming import read
from ketchup_pbem.model.commands import Stop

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


REDIRECTED = {
    "Auto_Submitted": "auto-generated",
    "Resent_From": "<host@g.example>",
    "X_MS_Exchange_Generated_Message_Source": "Mailbox Rules Agent",
}
OUTLOOKS_QUOTE = "\n________________________________\nFrom: Ketch Up <k@g.example>\nSent: Monday\n\n3 5"


@pytest.mark.parametrize(
    ("headers", "robot"),
    [
        ({"X_Apple_Action": "MOVE_TO_FOLDER/INBOX"}, None),
        ({"X_Apple_Action": "VACATION"}, "vacation"),
        (REDIRECTED | {"X_MS_Exchange_Inbox_Rules_Loop": "host@g.example"}, None),
        (REDIRECTED | {"X_MS_Exchange_Inbox_Rules_Loop": "ann@x.example"}, None),
        (REDIRECTED | {"Subject": "Automatic reply: Ketch Up"}, "vacation"),
        (REDIRECTED | {"Auto_Submitted": "auto-replied"}, "vacation"),
        ({"Auto_Submitted": "auto-generated", "Resent_From": "<host@g.example>"}, "automatic"),
        ({"Subject": "Automatinis atsakymas: Ketch Up"}, "vacation"),
        ({"Subject": "Réponse automatique : Ketch Up"}, "vacation"),
        ({"Subject": "Out of Office Re: Ketch Up"}, "vacation"),
    ],
)
def test_what_a_provider_adds_does_not_make_a_person_a_robot(raw_mail, headers, robot):
    assert read(raw_mail("3 5", **headers)).robot == robot


@pytest.mark.parametrize("header", [{"List_Id": "<club.example>"}, {"List_Unsubscribe": "<x>"}, {"Precedence": "list"}])
def test_a_list_header_counts_only_against_mail_that_is_no_reply_and_no_command(raw_mail, header):
    assert read(raw_mail("what now", To=f"k+{TOKEN}@g", **header)).robot is None
    assert read(raw_mail("new bob@x.example", **header)).robot is None
    assert read(raw_mail("Our spring offers\n3 5\nUnsubscribe", **header)).robot == "list"


def test_bulk_mail_is_a_robots_unless_it_starts_with_a_command(raw_mail):
    assert read(raw_mail("Away until Monday", To=f"k+{TOKEN}@g", Precedence="bulk")).robot == "automatic"


@pytest.mark.parametrize(
    "body",
    [
        "[like] Ann Lee reaccionó a su mensaje:" + OUTLOOKS_QUOTE,
        "[heart]\tLee, Ann zareagował(a) na Twoją wiadomość:" + OUTLOOKS_QUOTE,
        "[Daumen hoch] Ann Lee heeft gereageerd op uw bericht:" + OUTLOOKS_QUOTE,
        "Ann Lee reagoi viestiisi:" + OUTLOOKS_QUOTE,
        "<https://outlook-1.cdn.office.net/assets/reaction/like.png> A. Lee 对你的邮件作出了回应:" + OUTLOOKS_QUOTE,
        "💖\n\nAnn Lee hat über Gmail reagiert\n<https://www.google.com/gmail/about/>",
        "👍🏽\n\nSent from my phone",
        "Liked “Your turn, Ann”",
        "Reacted 😂 to “Your hand: 3 5 7”",
    ],
)
def test_a_reaction_is_known_in_any_language(raw_mail, body):
    assert read(raw_mail(body, From="Ann Lee <ann@x.example>")).robot == "reaction"


def test_a_standard_reaction_is_known_by_its_disposition(raw_mail):
    assert read(raw_mail("3️⃣", Content_Disposition="reaction")).robot == "reaction"


@pytest.mark.parametrize(
    ("subject", "body"),
    [
        ("Out of the office", "Away until Monday"),
        ("Re: Ketch Up", "I am out of the office and will return on\n5/7\nFor urgent matters call reception."),
        ("AW: Ketch Up", "Ich bin nicht im Büro, zurück am\n3.5.\nIn dringenden Fällen wenden Sie sich an Bob."),
        ("RE: Ketch Up", "Bonjour,\nJe suis absente. Je lirai votre message à mon retour, le\n4/6"),
        ("[#4567] Ketch Up", "Thank you for contacting Acme. Your ticket number is\n4567\nHelp\nUnsubscribe"),
        ("Re: Ketch Up", "*** Dies ist eine automatisch erzeugte Nachricht ***\nStatus"),
    ],
)
def test_a_robot_with_no_header_is_known_by_its_stock_phrases(raw_mail, subject, body):
    reading = read(raw_mail(body, Subject=subject))
    assert reading.robot in ("vacation", "automatic") and not reading.commands


def test_a_date_that_ends_a_sentence_is_no_move_in_any_language(raw_mail):
    assert read(raw_mail("Olen poissa ja palaan\n5.7.")).commands == ()


@pytest.mark.parametrize(
    "body",
    [
        "Sorry, I was out of the office.\n3 5",
        "Thank you for your email, I was on holiday.\n3 5",
        "3 5\nI'm on holiday next week, with limited access to mail",
        "👍\n3 5",
        "❓",
        "Away until Monday",
        "Ann here, with a question:\nwhat do I do",
        "My mail to Bob could not be delivered: 550 5.1.1",
    ],
)
def test_people_may_sound_a_little_like_robots(raw_mail, body):
    assert read(raw_mail(body)).robot is None


@pytest.mark.parametrize(
    ("headers", "body", "status"),
    [
        ({"Subject": "Your letter could not be delivered"}, "We were unable to deliver it.", ""),
        ({"Subject": "Re: Ketch Up", "Return_Path": "<MAILER-DAEMON@x>"}, "550 5.2.2 over quota", "5.2.2"),
        ({"Subject": "Viesti palautui"}, "Palvelin 10.5.1.2 vastasi:\n550-5.1.1 ei ole", "5.1.1"),
        ({"Subject": "Nicht zustellbar: Ketch Up", "In_Reply_To": "<x@g>"}, "Das Postfach ist voll.", ""),
        ({"Subject": "Re: Ketch Up"}, "It could not be delivered.\n550 5.1.1 user unknown", "5.1.1"),
        ({"Subject": "Hinweis"}, f"Die Nachricht konnte nicht zugestellt werden.\n\n{RETURNED}", ""),
    ],
)
def test_a_bounce_may_come_from_a_plain_sender(raw_mail, headers, body, status):
    reading = read(raw_mail(body, From="scanner@x.example", **headers))
    assert (reading.robot, reading.status) == ("bounce", status)


def test_a_bounces_specific_status_wins_over_a_vague_one(raw_mail):
    report = "Action: failed\nStatus: 5.0.0\nDiagnostic-Code: smtp; 550 {}"
    assert read(raw_mail([("message/delivery-status", report.format("5.1.90 limit"))])).status == "5.1.90"
    assert read(raw_mail([("message/delivery-status", report.format("limit"))])).status == "5.0.0"


def test_the_gist_is_the_typed_words_without_numbers_and_ticket_ids(raw_mail):
    bodies = ["Noted as AB-17 at 9:30\n> one", "Noted as #XK at 10:45\n> two", "Noted as spam"]
    first, second, third = (read(raw_mail(body)).gist for body in bodies)
    assert first == second != third


@pytest.mark.parametrize(
    ("subject", "body"),
    [
        ("Confirm your message", "Prove that you are human by replying\nyes"),
        ("Poissa", "Away until Monday"),
        ("Re: Ketch Up", "Away until Monday\nYour mail will not be forwarded."),
        ("Re: Ketch Up", "Thank you for your email, I was on holiday.\n3 5"),
    ],
)
def test_a_command_that_may_be_a_robots_is_asked_about(raw_mail, subject, body):
    reading = read(raw_mail(body, Subject=subject, In_Reply_To=f"<{TOKEN}@g>"))
    assert (reading.robot, reading.commands) == (None, ())
    assert reading.doubt.typed in body
