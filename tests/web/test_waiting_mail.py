"""Mail and web together."""

from datetime import datetime, timedelta

import pytest

from tests.support.web import Page, fetch, links_in, stop_link, visit


@pytest.mark.both_databases
def test_mail_waits_for_someone_at_the_table_and_the_clock_starts_when_it_goes(site, pair):
    ann, bob = pair
    table = visit(ann).play("3")
    bob.reply("5\nsay Still there?")
    site.tick("1m")
    table.again().play("7")
    bob.reply("6")
    site.tick("110s")
    table.again().say("Back soon")
    assert ann.kinds() == ["notice"] and site.show()["deadline_at"] is None
    site.tick("10s")
    assert ann.kinds() == ["turn"] and "Still there?" in ann.last.text and "Bob played a 5" in ann.last.text
    assert datetime.fromisoformat(site.show()["deadline_at"]) == site.now + timedelta(days=3)
    site.tick("1h")
    assert ann.unread() == []


def test_a_visit_delays_nothing_and_an_answer_never_waits(site, pair):
    ann, bob = pair
    visit(bob)
    visit(ann).play("3")
    assert bob.kinds() == ["turn"] and ann.reply("status", to=ann.mails[0]).kind == "status"
    site.tick("3m")
    assert ann.unread() == []


def test_mail_does_not_wait_for_a_system_clock_that_was_ahead(site, pair):
    ann, _ = pair
    site.now += timedelta(hours=20)
    visit(ann).play("3")
    site.now -= timedelta(hours=20)
    site.tick()
    assert ann.kinds() == ["notice", "status"]


def test_a_result_waits_and_then_goes(site):
    ann, bob = site.start("ann", "bob", hands=["3 3 3", "4 5 6"], options=["--first-to", 3])
    assert "Congratulations" in visit(ann).play("3 3 3").text
    assert (ann.kinds(), bob.kinds()) == (["notice"], ["result"])
    site.tick("2m")
    assert ann.kinds() == ["result"]


@pytest.mark.parametrize("typed", ["4", "status", "history", "name Annie"])
def test_an_answer_that_overtakes_a_waiting_result_does_not_lose_it(site, typed):
    ann, _ = site.start("ann", "bob", hands=["3 3 3", "4 5 6"], options=["--first-to", 3])
    visit(ann).play("3 3 3")
    ann.reply(typed, to=ann.mails[0])
    site.tick("2m")
    assert ["Congratulations" in mail.text for mail in ann.mails if mail.kind == "result"] == [True]


def test_a_daily_mail_keeps_its_hour_and_links_to_each_game(site, pair):
    ann, bob = pair
    ann.reply("mail daily 18:00")
    site.start("ann", "bob")
    visit(ann, ann.mails[0]).play("3")
    bob.reply("5", to=next(mail for mail in bob.mails if mail.kind == "turn"))
    ann.unread()
    site.tick("3m")
    assert ann.unread() == []
    site.tick("5h")
    assert ann.kinds() == ["daily"] and [bool(Page(site, url).hand) for url in links_in(ann.last)] == [True, True]


def test_one_click_unsubscribes_and_a_visit_or_an_unticked_box_does_not(site, pair):
    ann, _ = pair
    url = stop_link(ann.last)
    assert ann.last.message["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    assert b'type="radio"' in fetch(url).read() and fetch(url, b"").status == 200
    assert not any(player["stopped"] for player in site.json("players"))
    form = b'--x\r\nContent-Disposition: form-data; name="List-Unsubscribe"\r\n\r\nOne-Click\r\n--x--'
    assert b"no more mail" in fetch(url, form).read()
    assert [player["stopped"] for player in site.json("players")] == [True, False]


def test_the_unsubscribe_page_names_the_player_says_what_would_end_and_offers_less_mail_first(site, pair):
    ann, _ = pair
    site.start("ann", "cy", options=["--invite"])
    page = Page(site, stop_link(ann.last))
    assert "shall Ann get? Only when it is my turn One mail a day None at all. A bot would play" in page.text
    assert "One game that has not been dealt would be called off" in page.text
    ann.unread()
    for _ in range(2):
        page.post(b"List-Unsubscribe=turns")
    assert ann.kinds() == ["receipt"] and "my turn" not in page.again().text and "a day" in page.again().text


def test_a_link_in_talk_is_not_passed_on(site, pair):
    ann, bob = pair
    url = visit(ann).url
    ann.reply(f"3\nsay: look {url}")
    assert "look" in bob.last.text and url.rpartition("/")[2] not in bob.last.text


def test_a_host_without_a_web_table_sends_no_link(small_club):
    ann, _ = small_club.start("ann", "bob")
    assert b"http" not in ann.last.raw and b"List-Unsubscribe-Post" not in ann.last.raw
