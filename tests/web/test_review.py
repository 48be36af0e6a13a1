"""The review at the web table."""

from ketchup_pbem.bots import fortune
from tests.support.web import Page, links_in, serving_the_table

HANDS = ["3 3 3 7 7", "4 6 7 4 4"]


def test_it_is_one_tap_from_the_end_and_only_for_whoever_may_see_the_seat(small_club):
    with serving_the_table(small_club) as club:
        ann, _ = club.start("ann", "bob", hands=HANDS, options=["--first-to", 3])
        (early,) = links_in(ann.last)
        assert "<svg" not in Page(club, f"{early}?review").html
        end = Page(club, early).play("3 3 3")
        assert 'href="?review' in end.html
        review = Page(club, f"{early}?review", browser=end.browser)
        assert "<polyline" in review.html and "you played well" in review.text
        assert "<svg" not in Page(club, f"{early}?review").html


def test_a_second_visit_does_not_work_the_luck_out_again(small_club, monkeypatch):
    with serving_the_table(small_club) as club:
        ann, _ = club.start("ann", "bob", hands=HANDS, options=["--first-to", 3])
        (link,) = links_in(ann.last)
        browser = Page(club, link).play("3 3 3").browser
        first = Page(club, f"{link}?review", browser=browser)
        monkeypatch.delattr(fortune, "chances")
        assert "<polyline" in first.html and Page(club, f"{link}?review", browser=browser).html == first.html
