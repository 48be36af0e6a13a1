"""`share on`, and talk that arrives whole or not at all."""

import pytest

HANDS = ["3 4 4 5", "5 6 7 7", "6 6 7"]
LETTER = """Dear all,

The roses are doing beautifully this year. I play the 3. We had 6 kinds in the end.

Love,
Ann
-- 
Ann Lee, 12 Mill Lane"""  # noqa: W291
FLOWERY = "The shed has a new roof at last.\n\nOut into the cold world goes my trusty 3, poor thing."


@pytest.fixture
def table(club):
    return club.start("ann", "bob", "cy", hands=HANDS)


def test_a_letter_arrives_in_its_paragraphs_without_the_move_or_the_signature(club, table):
    ann, bob, cy = table
    assert "any cards that you mention" in ann.reply("share on").text
    receipt = ann.reply(LETTER)
    assert club.moves == 1 and "went to the table" in receipt.text and "roses" not in receipt.text
    news = "The roses are doing beautifully this year. We had 6 kinds in the end."
    wanted = f"Ann said: “Dear all,”\n• “{news}”\n• “Love, Ann”"
    assert wanted in bob.last.text and wanted in cy.last.text and "Mill Lane" not in bob.last.text


def test_it_is_off_until_asked_for_and_offered_once_as_a_button(club, table):
    ann, bob, cy = table
    offer = ann.reply(LETTER)
    assert "share on" in offer.buttons and "yes" not in offer.buttons and "roses" not in bob.last.text
    bob.reply("5")
    cy.reply("6")
    assert "share on" not in ann.reply("4\nWhat a lovely day it is.").buttons and "lovely" not in bob.last.text


@pytest.mark.parametrize("answer", [lambda ann: ann.reply("yes"), lambda ann: ann.tap("3"), lambda ann: ann.reply("4")])
def test_a_letter_whose_move_is_asked_about_goes_once_the_move_is_played(club, table, answer):
    ann, bob, _ = table
    ann.reply("share on")
    assert ann.reply(FLOWERY).kind == "refusal" and "roof" not in club.run("log", 1)
    answer(ann)
    assert "new roof" in bob.last.text and "trusty" not in bob.last.text


def test_a_no_or_a_refused_move_passes_nothing_on(club, table):
    ann, _, _ = table
    ann.reply("share on")
    ann.reply(FLOWERY)
    ann.reply("no")
    ann.reply("I play the 7.\nThe shed has a new roof.")
    ann.reply("3")
    assert club.moves == 1 and "roof" not in club.run("log", 1)


def test_commands_and_words_for_the_host_stay_out(club, table):
    ann, bob, _ = table
    ann.reply("share on")
    ann.reply("The shed has a new roof.\n3\nname Annie\nhost: Please ring me\nIt is about Bob.")
    assert "“The shed has a new roof.”" in bob.last.text and "about Bob" not in bob.last.text


def test_a_letter_that_is_too_long_is_not_cut_and_its_move_stands(club, table):
    ann, bob, _ = table
    ann.reply("share on")
    answer = ann.reply("I play the 3.\n\n" + "The roses are doing beautifully this year. " * 50)
    assert club.moves == 1 and "2000 characters" in answer.text and "roses" not in bob.last.text


def test_three_long_letters_all_fit_in_one_mail(club):
    people = club.start("ann", "bob", "cy", "dee", hands=["3", "4", "5", "6"])
    people[3].reply("mail turns")
    for card, person in zip("345", people, strict=False):
        person.reply("share on")
        person.reply(f"I play the {card}.\n\n" + "Schöne Grüße vom Bärensee für euch. " * 54 + "The end.")
    assert people[3].last.text.count("The end.") == 3


@pytest.mark.parametrize(("further", "goes"), [("", True), (" dee@players.test", False)])
def test_it_holds_for_a_rematch_of_the_same_people(club, further, goes):
    ann, bob = club.start("ann", "bob")
    ann.reply("share on")
    bob.reply("resign")
    ann.reply(f"rematch{further}")
    for person in (bob, *[club.person("dee")] * bool(further)):
        club.deliver(person.last.answer("yes"))
    while club.show(2)["seats"][club.show(2)["to_move"] - 1]["name"] != "Ann":
        club.run("play", 2, club.json("show", 2, "--as", "Bob" if club.show(2)["to_move"] == 1 else "Dee")["hand"][0])
    ann.reply(f"I play the {ann.turn.hand[0]}.\nThe shed has a new roof.", to=ann.turn)
    assert ("roof" in club.run("log", 2)) is goes


@pytest.mark.parametrize(
    "line", ["I love Ketch Up by email, and this is even better", "Ask the Ketch Up referee", "So good. " * 40 + "Yes"]
)
def test_talk_arrives_whole(table, line):
    ann, bob, _ = table
    ann.reply(f"say: {line}")
    ann.reply("3")
    assert f"“{line}”" in bob.last.text


@pytest.mark.parametrize(("before", "line", "goes"), [("share on", "share off", False), ("status", "share on", True)])
def test_a_change_in_the_same_mail_counts_for_its_letter(table, before, line, goes):
    ann, bob, _ = table
    ann.reply(before)
    ann.reply(f"The shed has a new roof.\n3\n{line}")
    assert ("roof" in bob.last.text) is goes


def test_what_was_written_in_private_stays_so(club, table):
    ann, bob, _ = table
    question = ann.reply(FLOWERY)
    ann.reply("share on")
    ann.reply("yes", to=question)
    assert club.moves == 1 and "roof" not in bob.last.text


def test_the_answer_to_a_question_adds_to_the_letter(table):
    ann, bob, _ = table
    ann.reply("share on")
    ann.reply(FLOWERY)
    ann.reply("I play the 3.\n\nThe roses are out too.")
    assert "new roof" in bob.last.text and "roses" in bob.last.text


def test_a_restore_ends_it_since_a_later_share_off_is_lost(club, table):
    ann, bob, _ = table
    ann.reply("share on")
    club.run("backup", club.folder / "copy.db")
    club.run("restore", club.folder / "copy.db", "--yes")
    ann.reply(f"I play the {ann.last.hand[0]}.\nThe shed has a new roof.")
    assert club.moves == 1 and "roof" not in bob.last.text


@pytest.mark.parametrize("after", ["I really mean 4 of course, silly me.", "Let it be 4 this time, dear."])
def test_a_number_after_the_move_is_never_taken_for_news(club, table, after):
    assert table[0].reply(f"I play the 3. {after}").kind == "refusal" and club.moves == 0
