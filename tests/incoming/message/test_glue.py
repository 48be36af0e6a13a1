"""Typing that shares a line with the quote's header, and typing that only looks like a quote."""

import pytest

from ketchup_pbem.incoming import read
from ketchup_pbem.model.commands import Play, Say
from ketchup_pbem.tokens import CLOSING, OPENING

REF = f"{CLOSING} ku1{'a' * 17}"
OURS = f"{OPENING} · game 15 · move 1\n\nYour hand: 3 5 7\n4 6\nresign\n\n{REF}"
QUOTE = "".join(f"> {line}\n" for line in OURS.splitlines())
WROTE = "On Mon, 3 May 2027 at 17:47, Ketch Up <k@g.example> wrote:"
ATTRIBUTIONS = [
    "On 2027-05-03 17:47, {us} wrote:",
    "On Mon, May 3, 2027 at 5:47 PM {us} <k@g.example> wrote:",
    "On 5/3/27 5:47 PM, {us} wrote:",
    "Am 03.05.2027 17:47, schrieb {us}:",
    "Am Mo., 3. Mai 2027 um 17:47 Uhr schrieb {us} <k@g.example>:",
    "Le lun. 3 mai 2027 à 17:47, {us} <k@g.example> a écrit :",
    "Il giorno lun 3 mag 2027 alle ore 17:47 {us} <k@g.example> ha scritto:",
    "El lun, 3 de mayo de 2027, {us} escribió:",
    "W dniu 2027-05-03 17:47, {us} napisał(a):",
    "2027-05-03 17:47 に {us} さんは書きました:",
    "2027年5月3日(月) 17:47 {us} <k@g.example>:",
    "2027-05-03 17:47 időpontban {us} ezt írta:",
    "2027. 05. 03. 17:47 keltezéssel, {us} írta:",
    "03.05.2027 17:47, {us} yazmış:",
    "13/05/2027 17:47 skrev {us}:",
    "{us} kirjoitti 2027-05-03 17:47:",
    "{us} писал(а) 03.05.2027 17:47:",
    '"{us}" <k@g.example> schrieb am 3. Mai 2027 um 17:47:',
    "在 2027-05-03 17:47，{us} 写道：",
    "Στις 2027-05-03 17:47, {us} έγραψε:",
    "Pada 2027-05-03 17:47, {us} menulis",
    "2027-05-03 17:47-ին, {us}-ը գրեց.",
    "كتب {us} في 2027-05-03 17:47:",
    "Ddydd Llun 3 Mai 2027 17:47, ysgrifennodd {us}:",
]


@pytest.mark.parametrize("attribution", ATTRIBUTIONS)
@pytest.mark.parametrize("us", ["Ketch Up", "Du bist dran · Ketch Up"])
@pytest.mark.parametrize(("typed", "commands"), [("7 7", (Play((7, 7)),)), ("say I won", (Say("I won"),)), ("", ())])
def test_typing_glued_to_an_attribution_is_cut_from_it(raw_mail, attribution, us, typed, commands):
    reading = read(raw_mail(f"{typed}{attribution.format(us=us)}\n\n{QUOTE}"))
    assert (reading.commands, reading.first_line) == (commands, typed)


@pytest.mark.parametrize(
    "body",
    [
        f"3 5 {WROTE}\n{QUOTE}",
        f"3 5pon., 3 maj 2027 o 17:47 Ketch Up <k@g.example> napisał(a):\n{QUOTE}",
        f"3 5 пн, 3 мая 2027 г. в 17:47, Ketch Up <k@g.example>:\n{QUOTE}",
        f"3 517:47, 3 мая 2027 г., Ketch Up <k@g.example>:\n{QUOTE}",
        f"3 5k@g.example napsal 3.5.2027 17:47:\n{QUOTE}",
        f"3 5On Mon, 3 May 2027 at 17:47, Ketch Up <\nk@g.example> wrote:\n{QUOTE}",
        f"{WROTE}3 5\n{QUOTE}",
        f"{WROTE}\n{QUOTE.rstrip()}3 5",
        f"{OURS}3 5",
        f"3 5{OURS}",
        "3 5Sent from my Galaxy-------- Original message --------From: Ketch Up",
        f"3 5-----Original Message-----\nFrom: Ketch Up\n\n{OURS}",
        f"3 5{'_' * 32}\nFrom: Ketch Up\nSent: Monday\n\n{OURS}",
        f"3 5From: Ketch Up <k@g.example>\nSent: Monday\n\n{OURS}",
    ],
    ids=lambda body: body[:30] + body[-5:],
)
def test_a_move_is_cut_from_whatever_the_client_put_beside_it(raw_mail, body):
    assert read(raw_mail(body, To="k+tag@g.example")).commands == (Play((3, 5)),)


def test_a_correction_glued_to_the_attribution_still_holds_the_move_back(raw_mail):
    assert read(raw_mail(f"3\nno wait, 5{WROTE}\n{QUOTE}")).move is None


def test_a_card_that_may_belong_to_the_date_is_not_played(raw_mail):
    assert read(raw_mail(f"5 31.5.2027 17:47, Ketch Up napsal:\n{QUOTE}")).move is None


@pytest.mark.parametrize("talk", ["On my way", "see you 4 May 2027 at 9:30", "I love Ketch Up", "word " * 90 + "end"])
def test_talk_keeps_its_own_dates_and_names(raw_mail, talk):
    for between in ("", "\n", "\n\n"):
        assert read(raw_mail(f"say {talk}{between}{WROTE}\n{QUOTE}")).commands == (Say(talk),)


@pytest.mark.parametrize(
    "above",
    [
        "----- Mail von extern -----",
        "===== Zug Nummer eins =====",
        "--- here goes ---",
        "*** UZENET KIVULROL ***",
        "Game: fifteen\nMood: good\nWeather: wet",
        "Attention: courriel externe\nExpéditeur: ann@x.example\nDate: hier, 2027",
        "Greetings from <bob@x.example>, club champion 2027.",
        "2027-05-03 18:00 on the train",
        "Sent 3 May 2027, 18:02, by ann@x.example",
    ],
)
@pytest.mark.parametrize("quote", [f"{WROTE}\n{QUOTE}", f"From: Ketch Up <k@g.example>\nSent: Monday\n\n{OURS}"])
def test_what_only_looks_like_a_header_does_not_hide_the_move_above_the_real_one(raw_mail, above, quote):
    assert read(raw_mail(f"{above}\n\n3 5\n\n{quote}")).move == (3, 5)


def test_a_rule_at_the_top_of_a_mail_with_no_quote_is_no_header(raw_mail):
    assert read(raw_mail("--- here goes ---\n3 5")).move == (3, 5)


@pytest.mark.parametrize("mark", [">", "> ", "» ", "| ", "Ann> "])
def test_a_quote_mark_above_the_real_quote_was_typed(raw_mail, mark):
    assert read(raw_mail(f"{mark}3 5\n\n{WROTE}\n{QUOTE}")).move == (3, 5)
    assert read(raw_mail(f"{mark}3 5\nwhat does it do\n\n{WROTE}\n{QUOTE}")).move is None
    assert read(raw_mail(f"{mark}3 5\n7\n\n{WROTE}\n{QUOTE}")).move == (7,)


@pytest.mark.parametrize("header", ["From: Ann <ann@x.example>\nSent: Monday", "On 3 May 2027, Ann wrote:"])
def test_the_senders_own_earlier_move_is_a_quote(raw_mail, header):
    assert read(raw_mail(f"did it arrive\n\n{header}\n\n3 5\n\n{WROTE}\n{QUOTE}")).commands == ()


@pytest.mark.parametrize("typed", ["away until 04/05/2027", "away until 10 January 2027", "mail daily 18:00"])
@pytest.mark.parametrize("header", ["On Monday, Ketch Up <k@g.example> wrote:", "Ketch Up wrote:", WROTE])
@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_a_commands_date_is_not_the_start_of_the_attribution_below(raw_mail, typed, header, between):
    assert [command.typed for command in read(raw_mail(f"{typed}{between}{header}\n{QUOTE}")).commands] == [typed]
