"""What is done at once, what is asked about, and what is no command."""

import pytest

from ketchup_pbem.incoming.commands.meaning import of_lines
from ketchup_pbem.incoming.message.limits import OverLimit
from ketchup_pbem.incoming.message.lines import Line
from ketchup_pbem.model import commands as c

THREE, YES, NO = c.Play((3,)), c.YesNo(True), c.YesNo(False)
THREE_IN_11 = c.Play((3,), game=11)


def meaning(text):
    """` / ` parts the lines."""
    return of_lines([Line(line) for line in text.split(" / ")], "Ann Lee")


@pytest.mark.parametrize(
    ("text", "commands"),
    [
        ("game 11: / 3", [THREE_IN_11]),
        ("game 11: 3 / Spiel 12: 5", [THREE_IN_11, c.Play((5,), game=12)]),
        ("3 in game 11", [THREE_IN_11]),
        *((text, [THREE_IN_11]) for text in ("In game 11 I'll play the 3", "3 for game 11 please", "game no. 11: 3")),
        *((text, [THREE_IN_11]) for text in ("Ich lege in Spiel 11 die 3", "Spiel Nr. 11: 3", "partie n°11 : 3")),
        ("Pour la partie 11 je joue le 3", [THREE_IN_11]),
        ("Bei Spiel 4 lege ich die 3", [c.Play((3,), game=4)]),
        ("game 11: 3, game 12: 5", [THREE_IN_11, c.Play((5,), game=12)]),
        ("game 11: 3 and game 12: 5", [THREE_IN_11, c.Play((5,), game=12)]),
        *((text, [THREE]) for text in ("Spiel 3 :)", "Spiel Nr. 3 :)", "In game 11 you were lucky. / 3")),
        *((text, [THREE]) for text in ("Well done Bob! 3", "Cold here. / 3!", "play three full stop")),
        *((text, [THREE]) for text in ("Good move, Bob. My 3.", "Cold here. The 3!", "Playing it safe with a 3")),
        ("4 4 → collects 4, leaves the 6s one short", [c.Play((4, 4))]),
        ("partie 11: 3 → ne laisse rien", [THREE_IN_11]),
        ("yes / 3", [THREE]),
        ("no / 3", [THREE]),
        ("3 4 (both)", [c.Play((3, 4))]),
        ("3 4 5 6 7", [c.Play((3, 4, 5, 6, 7))]),
        ("Hi / 3 3 3 3 3 / Thanks / Ann", [c.Play((3,) * 5)]),
        ("See you on Sunday / auto safe", [c.Auto("safe")]),
        ("Le 3 s'il vous plaît", [THREE]),
        ("two 4's", [c.Play((4, 4))]),
        ("3 / next 6 / away until 5 May", [THREE, c.Next((6,)), c.Away("5 May")]),
        ("say I had a 7, honest / 3", [c.Say("I had a 7, honest"), THREE]),
        ("Join us for dinner / 3", [THREE]),
        ("Quiet day today / 3", [THREE]),
        ("New glasses! / 3", [THREE]),
        ("Hi all, / I resign. / Thanks for the game / Ann", [c.Resign()]),
        ("I resign / say Good game!", [c.Resign(), c.Say("Good game!")]),
        ("3 / stop", [THREE, c.Stop()]),
        ("3 / Love, Ann / Unsubscribe", [THREE]),
        ("Say good luck everyone", [c.Say("good luck everyone")]),
        ("say What a game!", [c.Say("What a game!")]),
    ],
)
def test_what_is_certain_is_done(text, commands):
    assert (meaning(text).commands, meaning(text).doubt) == (commands, None)


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        *((text, THREE) for text in ("Zagrywam teraz 3", "3?", "3 / Stop!", "3 / undo", "3 / zurück", "~~5~~ 3")),
        *((text, THREE) for text in ("5 / *3", "5 / Nie, jednak 3", "I loved game 11 / 3", "3 → collects 3, or not")),
        *((text, THREE) for text in ("Not the 5, the 3", "Nicht die 5, die 3", "Pas le 5, le 3", "5 / not 5, 3")),
        *((text, THREE) for text in ("Don't play the 5, the 3", "play 3 not 5", "3 / noooo", "3 / waaaait")),
        *((text, c.Play((3, 5))) for text in ("3 i 5", "3 ja 5", "play 3. 5", "not the 4, the 3 and the 5")),
        ("3. 5. 7", c.Play((3, 5, 7))),
        *((text, THREE) for text in ("Play for and three", "play three for", "play this and the 3", "je joue de 3")),
        *((text, THREE) for text in ("ich spiele drei und wir", "ich spiele drei Punkt", "je joue trois point")),
        *((text, THREE) for text in ("After game 11 I'll play the 3", "In game 11 I played the 3")),
        ("5 in game 11 and 3", THREE),
        ("game 11: 5, game 11: 3 / no wait, 3", THREE_IN_11),
        ("4 twice 5", c.Play((4, 4, 5))),
        ("Not until Monday / auto take", c.Auto("take")),
        ("Say I needed that 5", c.Say("I needed that 5")),
        ("Say What a game!", c.Say("What a game!")),
        ("say who has the 7s?", c.Say("who has the 7s?")),
        ("say is anyone there?", c.Say("is anyone there?")),
        ("game 11: 5 / no wait, 3", THREE_IN_11),
        *((text, THREE) for text in ("Busy today. / Ann / 3", "Busy today. / Mum / 3", "Busy. / Love, Gran / 3")),
        ("Mum xx / unsubscribe", c.Stop()),
        ("Away until Monday / Please ring reception.", c.Away("Monday")),
        ("3 / 3", c.Play((3, 3))),
        ("my fours", c.Play((4, 4))),
        ("trois cinq", c.Play((5, 5, 5))),
        *((text, c.Resign()) for text in ("resign / Just kidding!", "I resign 😂", "I give up", "Too busy, I resign")),
        *((text, c.Resign()) for text in ("What if I write / resign", "resign / Żartuję", "resign / That 7 did it")),
        *((text, c.Stop()) for text in ("Stop!", "Hello / Unsubscribe", "please stop sending me these emails")),
        ("remove old@x.example / or maybe not", c.Remove("old@x.example")),
        ("leave Winter / if I lose again", c.Leave("Winter")),
        ("Say hi to Mum", c.Say("hi to Mum")),
        ("Sag Oma gute Besserung", c.Say("Oma gute Besserung")),
        ("say hi / actually don't", c.Say("hi")),
        ("next 6 / no wait", c.Next((6,))),
        ("What does / auto take / mean?", c.Auto("take")),
    ],
)
def test_what_is_in_doubt_is_asked_about(text, doubt):
    assert (meaning(text).commands, meaning(text).doubt) == ([], doubt)


@pytest.mark.parametrize(
    "text",
    [
        *("3 and", "3 +", "3 &", "3,", "play 3 and the", "play the three and the too", "play 3 and to", "3 and um"),
        *("3 and please", "3 and the card", "play 3 with", "play 3, the for", "play 3 then for", "play 3 and all my"),
        *("3 and Sent from my iPhone", "Play 3. And the for.", "play 3 / and the fiv", "play the and the 3"),
        *("play the too and the three", "I play 3. Play 3 and the for"),
        *("play the 3 as well as", "play the 3 to", "play the 3 as", "ich spiele die 3 zu", "je joue le 3 pour"),
        *("spiele die 3 und die", "spiele die 3 und die für", "spiele die 3 und auch", "ich spiele die 3 mit"),
        *("je joue le 3 et le", "je joue le 3 et le c'est", "je joue le 3 et les", "je joue le 3 avec"),
    ],
)
def test_a_move_that_is_left_hanging_is_asked_about(text):
    assert (meaning(text).commands, meaning(text).doubt, meaning(text).doubted_by) == ([], THREE, "left hanging")


@pytest.mark.parametrize(
    "text",
    [
        *("3, and have a nice day", "3 and thanks", "3 and off we go", "3 then", "3 only", "I play the 3 too"),
        *("3, / Ann", "I play the 3, / how are you?", "3, love Liz and Ken", "I play the 3, my last card"),
        *("play 3. And you?", "Play 3. And the kids?", "Play 3 / And the weather is awful", "Hi and thanks, 3"),
        *("3 und tschüss", "3 und los", "ich lege die 3 ab", "le 3 et merci", "le 3 et on verra"),
    ],
)
def test_a_move_that_is_rounded_off_is_played(text):
    assert meaning(text).commands == [THREE]


def test_a_move_that_is_left_hanging_is_not_queued():
    assert meaning("next 3 and the").commands == []


@pytest.mark.parametrize(
    "text",
    [
        *("Say, I hold some sevens, is that good?", "Sag mal, bin ich dran?", "Dis-moi tout", "How do I resign?"),
        *("Stop! / I sent the wrong card", "Leave it with me", "See you at 5", "Don't play the 7", "I hold 3 5 7"),
        *("yes but not today", "ok wait", "Ok I'll think about it", "Ja, aber erst morgen", "ok?", "No idea"),
        *("not 3, 4, 5", "neither 5 nor 3", "keep the 5, the 3", "3 4 5 6 7 / Are those all?", "Sent from my Pixel 7"),
    ],
)
def test_prose_is_no_command(text):
    assert (meaning(text).commands, meaning(text).doubt) == ([], None)


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        *((text, YES) for text in ("ok", "yeah ok", "Yes, I'm in", "Yes please! Looking forward to it", "Ja, bitte!")),
        *((text, YES) for text in ("Ja gerne", "Oui, avec plaisir", "Hi Bob, / yes, count me in / Ann", "d'accord")),
        ("yes / I haven't played in years", YES),
        *((text, NO) for text in ("No thanks", "Nein danke, diesmal nicht", "Non merci, pas le temps")),
    ],
)
def test_yes_and_no_as_people_say_them(text, answer):
    assert meaning(text).commands == [answer]


def test_a_move_is_played_and_a_resignation_beside_it_is_asked_about():
    assert (meaning("3 / resign").commands, meaning("3 / resign").doubt) == ([THREE], c.Resign())


@pytest.mark.parametrize(
    ("text", "chat"),
    [("3 / Good luck Bob!", "Good luck Bob!"), ("Cold here. / 3", "Cold here."), ("3 please / thanks / Ann", "")],
)
def test_words_for_other_people_beside_a_move_are_noted(text, chat):
    assert (meaning(text).commands, meaning(text).plays[0].chat) == ([THREE], chat)


@pytest.mark.parametrize("unit", ["3,", "3. ", "away , "])
def test_a_string_of_signs_is_past_the_limit(unit):
    with pytest.raises(OverLimit):
        of_lines([Line(unit * 8000)])
