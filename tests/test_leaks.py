import pytest

from ketchup_pbem import leaks, signing, tokens


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("hi Your hand: 3 5 7", "hi Your hand"),
        ("hallo Deine Karten: 3 5 7 und mehr", "hallo Deine Karten"),
        ("salut Ta main\u00a0: 3 5 7", "salut Ta main"),
        (f"hi {tokens.OPENING} · game 1 · whatever a host wrote 3 5 7", "hi"),
        (f"hi {tokens.FORMER_OPENING} · game 1 3 5 7", "hi"),
        ("score: 5 and see you at 5:30", "score: 5 and see you at 5:30"),
    ],
)
def test_talk_is_cut_where_our_mail_begins_in_any_words(text, kept):
    assert leaks.without_our_mail(text, [(3, 5, 7)]) == kept


def test_a_bounces_reason_keeps_its_codes_but_no_hand_and_no_token():
    reason = f"host said: 550 Status: 5.1.1 for {tokens.mint()} in reply to Deine Karten: 4 4"
    assert leaks.without_our_mail(reason) == "host said: 550 Status: 5.1.1 for [ref] in reply to Deine Karten"


def test_a_signed_token_fits_only_its_key_and_its_address():
    token = signing.mint(b"key", "ann@x")
    assert tokens.find(token) == [token] and signing.was_sent_to(b"key", "ann@x", token)
    assert not signing.was_sent_to(b"key", "bob@x", token) and not signing.was_sent_to(b"other", "ann@x", token)
