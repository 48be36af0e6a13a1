from datetime import time, timedelta

import pytest

from ketchup_pbem.incoming.commands.grammar import parse_line
from ketchup_pbem.model import commands as c

MOVES = {
    (3, 5): [
        *("3 5", "35", "5 3", "3+5", "3,5", "3 & 5", "3-5", "*3 5*", '"3 5"', "[3] [5]", "３　５", "٣ ٥", "3\xa05"),
        *("3️⃣5️⃣", "PLAY 3 5", "play35", "Move: 3 5", "my move is 3 5", "I’ll play a 3 and a 5, thanks!"),
        *("three and five", "3 5 please :)", "ok, 3 5 👍", "Yes, 3 5", "3 5 Sent from my phone", "3 5 :D"),
        *(
            "3and5",
            "3 n 5",
            "1 three, 1 five",
            "im gonna play 3 5",
            "I choose 3 5",
            "put down 3 5",
            "/play 3 5",
        ),
        *('play "3 5"', "**Play** 3 5", "hmm, 3 5", "🙂 3 5", "3 5 xx", "Hi all, 3 5 thank you so much"),
        *(
            "3 EN 5",
            "3 en 5",
            "3 og 5",
            "3 y 5",
            "3 e 5",
            "ik speel 3 en 5",
            "juego 3 y 5",
            "3 -- 5",
            "cards3 5",
            "play*3 5*",
        ),
        *("my move's 3 5", "I'd like to pick 3 5", "I want to go with 3 5", "ummm 3 5", "pleaaase 3 5", "3 5 xxxxx"),
        *("3 5 plzz", "3 5 Sent from my Samsung Galaxy smartphone.", "3 5 sent from my Pixel 7"),
    ],
    (4, 4): ["two fours", "2x4", "4x2", "2 × 4", "two 4s", "2 4's", "a pair of fours", "both 4s", "double 4", "44"],
    (7, 7): ["7 (x2)", "7(×2)", "7 (2x)", "7s (x2)", "seven (twice)", "2x7s", "2x7's", "2 * 7", "7 * 2", "two*seven"],
    (4, 4, 4): ["4 (x3)", "3 of my 4s", "3 lots of fours", "3 * 4"],
    (4, 4, 5): ["4 (x2) 5", "4 (x2) and 5", "5 4 (x2)", "4 twice, 5", "5 both 4s"],
    (3, 5, 5): ["Play 3, 5 and 5.", "a three and two fives", "3 55", "3 + 2x5"],
    (5, 5, 5): ["three fives", "3x5", "5x3", "all three 5s"],
    (6, 6): ["two sixes", "6 twice", "zwei Sechser", "zweimal die 6", "beide 6er", "deux 6", "une paire de six"],
    (5, 7): ["Ich spiele die Fünf und den Siebener", "fuenf und sieben", "funf u. 7", "Je pose le cinq et un 7"],
    (3, 3, 3, 3): ["3 3 3 3", "4 3s", "four of my threes"],
    (4, 4, 4, 4): ["4 4s", "four fours", "4x4"],
}
OTHERS = {
    c.Ask("status"): ["what's the score?", "whose turn is it?", "Status", "status?", "show me the status please"],
    c.Ask("rules"): ["rules plzz", "pleeeease, rules", "rules Sent from my BlackBerry", "list me the rules"],
    c.Ask("games"): ["my games"],
    c.Ask("help"): ["HELP!"],
    c.Say("see you at 5:30"): ["say see you at 5:30", "Say: see you at 5:30"],
    c.Say("½ a ★, thanks!"): ["say ½ a ★, thanks!"],
    c.Say("[ref]"): ["say ku1" + "a" * 17],
    c.Say(""): ["say", "say "],
    c.Next((6,)): ["next 6", "Next: play a six", "next 6. xx", "next 6 - over to you"],
    c.Away("a day"): ["away a day", "away for a day", "away for a day, :D"],
    c.Next(()): ["next off"],
    c.Auto("safe"): ["auto safe", "Auto-safe."],
    c.Away(""): ["away"],
    c.Away("5d"): ["away 5d"],
    c.Away("2 weeks"): ["Away for 2 weeks."],
    c.Away("10 Jan", bot=True): ["away until 10 Jan bot", "away 10 Jan with bot", "away till 10 Jan, bot plays"],
    c.Away("Easter"): ["away until Easter"],
    c.Back(): ["back", "I'm back!"],
    c.Resign(): ["I resign.", "I'd like to resign"],
    c.YesNo(True): ["Yes please", "yesss"],
    c.YesNo(False): ["No, thanks"],
    c.Rematch(): ["rematch?", "can we play again?"],
    c.Mail("turns"): ["mail turns"],
    c.Name("Ann Lee"): ["Name Ann Lee", "name: Ann Lee", "name = Ann Lee", "change my name to Ann Lee"],
    c.Name("van Dam"): ["change :D name to van Dam"],
    **{
        c.Name(name): [f"name {name}", f"change name to {name}", f"'name {name}'", f"name {name}, :D"]
        for name in ("An", "Will", "will", "Les", "So", "Ann So", "Ann Her", "de Vries", "Mary J. Blige", "THE BOSS")
    },
    **{
        c.New(tuple(name.split())): [f"new {name}", f"New game with {name}"]
        for name in ("Will", "Les", "Ton", "Ann So", "Bob de Vries", "Mary J. Blige")
    },
    c.Remove("ann@x.example"): ["remove Ann@x.example<mailto:Ann@x.example>"],
    c.Stop(): ["STOP", "unsubscribe"],
    c.Ask("status", game=11): ["status 11", "game 11: status", "état partie 11"],
    c.Ask("commands"): ["help more", "Befehle"],
    c.Auto("safe", everywhere=True): ["auto safe all", "auto sicher ueberall"],
    c.Away("10. Januar"): ["abwesend bis 10. Januar"],
    c.Language("de"): ["language de", "Sprache Deutsch", "langue allemand", "Deutsch"],
    c.Language("fr"): ["langue francais", "Français"],
    c.Language(None): ["language", "language Klingon"],
    c.Timezone("New York"): ["timezone New York", "Zeitzone New York"],
    c.Quiet((time(21), time(8))): ["quiet 21-8", "quiet 9pm to 8am", "Ruhe von 21 bis 8 Uhr", "silence de 21h à 8h"],
    c.Mail("daily", time(18, 30)): ["mail daily 18:30", "mail daily at 6.30 pm", "mail quotidien 18h30"],
    c.Join("The Open"): ['join "The Open"', "Join The Open"],
    c.Seek(4): ["seek 4", "seek four players"],
    c.Watch(False, game=11): ["watch 11 off", "unwatch 11", "stop watching game 11"],
    c.New(("Bob Miller", "bot"), quick=True): [
        'new "Bob Miller" bot quick',
        "nouvelle partie « Bob Miller » robot rapide",
    ],
    c.New(("Bob", "bot:hard"), deadline=timedelta(days=2)): [
        "neues Spiel mit Bob und einem schweren Bot, Frist 2 Tage"
    ],
    c.New(()): ["new game", "newgame"],
    c.New(("bob@x", "cy@y", "bot")): ["new bob@x cy@y bot"],
    c.New(("bob@x", "Cy Lee <cy@y>", "bot")): ["New bob@x<mailto:bob@x>, Cy Lee <cy@y> and a bot"],
    c.New(("Oma <hk@x>",), language="de"): ["new Oma <hk@x> language de", "neu Oma <hk@x> Sprache Deutsch"],
    c.Rematch(("Cy", "bot:hard"), quick=True): ["rematch Cy bot:hard quick"],
    c.New(("Bob", "Cy")): ["new game with Bob and Cy", "Start a new game with Bob & Cy", "new Bob und Cy"],
    c.New(("bot", "bot")): ["new 2 bots"],
    c.New(("bot:hard",), deadline="none", first_to=20): [
        "new bot:hard short deadline none",
        "new short game against a hard bot, no deadline",
    ],
    c.New(("Ann", "Lee", "bot:hard"), timedelta(hours=12), timedelta(days=2), 20): [
        "new Ann Lee, bot:hard first to 20 deadline 2d remind 12h",
        "new Ann Lee bot:hard --remind 12 hours --deadline=2 days --first-to 20",
    ],
}
NO_COMMANDS = [
    *("", "8", "3 9", "2027", "3456", "555 3456", "44 55 66", "5:30", "3 5?", "3 or 5", "3 and", "three 5", "fours"),
    *("I have 3 kids", "don't play 3", "• 3 5", "· 3", "| 3 5 |", "3 5 ★", "3 → 5", "● help", "saying", "thanks"),
    *(":3", "~~3 5~~", "❌ 3 5", "turn 5", "#3", "pick 3", "3 n", "can we resign", "Say, are you free?"),
    *("Away from my desk until Monday", "Back on Monday", "New phone, who dis", "New York", "Name: John"),
    *("Leave it with me", "Join us for dinner", "Quiet day today", "Watch this", "Watch!", "quiet 25-8", "Nom de Dieu"),
    *("New address: ann@x", "next time", "stop it", "no idea", "3 5 <mailto:ketchup@x?body=3%205>"),
    *("3. OG 5", "3 en 5 minutes", "en 5", "4 (2)", "4 twice 5", "all 3 4", "3 5 sent from my pocket", "Name it"),
    *("Name ist Peter", "NAME AND ADDRESS", "nouveau message", "I want new glasses"),
]


@pytest.mark.parametrize(("line", "cards"), [(line, cards) for cards, lines in MOVES.items() for line in lines])
def test_a_move_may_be_written_in_many_ways(line, cards):
    assert parse_line(line) == c.Play(cards)


@pytest.mark.parametrize(("line", "command"), [(line, command) for command, lines in OTHERS.items() for line in lines])
def test_the_other_commands(line, command):
    assert parse_line(line) == command


@pytest.mark.parametrize("line", NO_COMMANDS)
def test_prose_and_other_numbers_are_no_commands(line):
    assert parse_line(line) is None


def test_a_command_keeps_the_line_as_typed():
    assert parse_line(" Two Fours! ").typed == "Two Fours!"
