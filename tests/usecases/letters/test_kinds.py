import pytest

from ketchup_pbem.model.states import Status
from ketchup_pbem.store.tables import Question
from ketchup_pbem.usecases.core.answers import Answer, refusal, tell
from ketchup_pbem.usecases.letters import kinds

ANSWERS = {
    "-": None,
    "note": tell("said"),
    "refused": refusal("game_over"),
    "help": Answer(topics=frozenset({"help"})),
    "status": Answer(topics=frozenset({"status", "help"})),
    "question": Answer(question=Question()),
}
# The game, whose turn, why a letter is written, the answer in it, and its kind.
GAMES = """
    playing    mine    moved  -        turn
    playing    theirs  moved  -        status
    playing    theirs  moved  refused  status
    playing    mine    moved  help     turn
    playing    mine    owed   -        turn
    playing    mine    owed   refused  refusal
    playing    theirs  owed   note     status
    playing    mine    -      -        notice
    playing    mine    -      note     turn
    playing    theirs  -      note     receipt
    playing    mine    -      refused  refusal
    playing    mine    -      help     help
    playing    theirs  -      status   status
    paused     theirs  moved  -        notice
    paused     theirs  -      status   notice
    finished   theirs  moved  -        result
    finished   theirs  moved  refused  result
    finished   theirs  -      refused  refusal
    finished   theirs  -      note     receipt
    finished   theirs  -      -        notice
    finished   theirs  -      status   result
    cancelled  theirs  moved  -        result
"""


@pytest.mark.parametrize("row", [" ".join(row.split()) for row in GAMES.strip().splitlines()])
def test_the_kind_of_a_letter_about_a_game(row):
    status, turn, why, answer, kind = row.split()
    assert kinds.of_game(Status(status), turn == "mine", why == "moved", why == "owed", ANSWERS[answer]) == kind


@pytest.mark.parametrize(
    ("is_open", "owed", "answer", "kind"),
    [
        (True, True, "-", "invitation"),
        (True, False, "status", "invitation"),
        (True, False, "help", "help"),
        (True, False, "refused", "refusal"),
        (False, True, "-", "notice"),
        (False, False, "note", "receipt"),
    ],
)
def test_the_kind_of_a_letter_before_the_deal(is_open, owed, answer, kind):
    assert kinds.of_invitation(is_open, owed, ANSWERS[answer]) == kind


def test_the_kind_of_a_letter_about_no_game():
    found = {name: kinds.of_answer(answer) for name, answer in ANSWERS.items() if answer}
    assert found == {
        "note": "receipt",
        "refused": "refusal",
        "help": "help",
        "status": "help",
        "question": "confirmation",
    }


def test_the_kind_of_a_daily_mail():
    cases = [(False, True, True), (True, True, True), (True, True, False), (True, False, False)]
    assert [kinds.of_daily(*case) for case in cases] == ["daily", "turn", "reminder", "notice"]
