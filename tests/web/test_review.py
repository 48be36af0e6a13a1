"""The review at the web table."""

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
