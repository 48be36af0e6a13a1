import pytest

from ketchup_pbem.incoming import read
from ketchup_pbem.model.commands import Play

ANN = "Ann Lee <ann.lee@x.example>"
SIGNATURES = [
    "Ann\nAcme Ltd\n3-5\nHigh Street",
    "Ann Lee\nRoom\n456",
    "Dr. Ann Lee | Sales\n4/6\nMill Lane\nUnsubscribe",
    "A. Lee\nZimmer\n4.7\nMusterweg 6",
    "Acme Garden Supplies\n7\nStation Road",
    "Muster GmbH\n3/4\n12345 Musterstadt\nAbmelden",
    "Cordialement,\nAnnie\nBureau\n67\n\nStop",
    "Viele Grüße\nAnnika\nDurchwahl:\n-456",
    "Annie\nTel. 555 123 456\n44\nSay no to plastic",
    "________\nAcme\n4 6\nwww.acme.example\nHelp\nResign",
    "- Ann\nAcme Garden Supplies\n\nUnsubscribe",
    "Sent from my iPhone 7",
    "-- \n4 6\nstop",
]
NOTICES = [
    "CAUTION: This email originated from outside of the organization. Do not click links or open\nattachments.",
    "ACHTUNG: Diese E-Mail stammt von einem externen Absender. Nicht antworten, wenn Sie unsicher sind!",
    "ATTENTION : ce courriel provient de l'extérieur. Ne cliquez pas, sauf si vous connaissez l'expéditeur.",
    "UWAGA: Wiadomość spoza organizacji.\n________",
    "[No suele recibir correo de ann@x.example. Descubra por qué en https://aka.ms/LearnAboutSenderIdentification ]",
    "=========\nEXTERNE E-MAIL\n=========",
    "【外部メール】注意してください",
    "Viesti tulee talon ulkoa. Harkitse ennen kuin avaat liitteen.",
    "This message is confidential. If you received it by mistake, sorry: ignore it,\ndo not act, and\ndelete it.",
]


@pytest.mark.parametrize("signature", SIGNATURES)
def test_a_signature_neither_moves_nor_commands_nor_holds_a_move_back(raw_mail, signature):
    assert read(raw_mail(f"3 5\n\n{signature}", From=ANN)).commands == (Play((3, 5)),)
    assert read(raw_mail(f"3 5\n\n{signature}", From=ANN)).move == (3, 5)
    assert read(raw_mail(f"I'll move tonight.\n\n{signature}", From=ANN)).commands == ()
    assert read(raw_mail(f"\n\n{signature}", From=ANN)).commands == ()


@pytest.mark.parametrize("notice", NOTICES)
def test_a_companys_notice_does_no_harm(raw_mail, notice):
    assert read(raw_mail(f"{notice}\n\n3 5")).move == (3, 5)
    assert read(raw_mail(f"3 5\n\n{notice}")).move == (3, 5)


@pytest.mark.parametrize(
    "correction", ["Attention, plutôt le 5", "Ann\nPS no wait, 5", "confidentially, I meant the 5"]
)
def test_a_correction_is_not_lost_among_them(raw_mail, correction):
    assert read(raw_mail(f"3\n\n{correction}", From=ANN)).move != (3,)


@pytest.mark.parametrize(
    "body", ["Hi Bob\n\n3 5\nAnn Lee\n555 123456", "Thanks,\n3 5\nAnn", "Hi Bob,\n\nMy Move\n3 5\nAnn"]
)
def test_a_move_among_short_lines_is_no_signature(raw_mail, body):
    assert read(raw_mail(body, From=ANN)).move == (3, 5)


@pytest.mark.parametrize("body", ["Ann Lee\n4", "Ann\nAcme Ltd\n\n6\n\nHigh Street"])
def test_a_card_in_a_footer_with_nothing_above_is_not_played(raw_mail, body):
    assert read(raw_mail(body, From=ANN)).commands == ()


@pytest.mark.parametrize(
    "body",
    [
        "\n\n5\nMill Lane\nLeeds",
        "5\nMill Lane\nLeeds",
        "\n5\nrue des Lilas",
        "\n\n5\n\nMill Lane\n\nLeeds",
        "\n\nSent from my Fairphone\n5",
        "Von meinem Pixel gesendet\n\n5",
    ],
)
def test_a_lone_number_that_may_be_part_of_a_signature_is_asked_about(raw_mail, body):
    reading = read(raw_mail(body))
    assert (reading.move, reading.suggests) == (None, (5,))


@pytest.mark.parametrize(
    "body",
    [
        "5\nAnn\nMill Lane\nLeeds",
        "\n5\nAnn",
        "5\nViel Glück\nAnn",
        "5\nsay Hi\nAnn",
        "5\n\nMill Lane\nLeeds",
        "\n5\nSent from my phone",
    ],
)
def test_a_card_above_a_signature_is_played(raw_mail, body):
    assert read(raw_mail(body)).move == (5,)
