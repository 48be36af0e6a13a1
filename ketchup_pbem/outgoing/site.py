"""The club's static pages."""

from collections.abc import Iterator, Sequence

from ketchup_pbem.model.site_facts import Career, Replay, Season
from ketchup_pbem.outgoing.templating import Templates

SIGNATURE = '<meta name="generator" content="ketchup-pbem">'  # Tells our pages from others in the folder.
_LINES_IN_CHART = 8


class Chart:
    """Ratings over time, in a box of 100 by 100."""

    def __init__(self, careers: Sequence[Career]) -> None:
        moments, ratings = zip(*(point for career in careers for point in career.ratings), strict=True)
        self.first, self.last = min(moments), max(moments)
        step = 50 * ((max(ratings) - min(ratings)) // 250 + 1)
        self.marks = range((max(ratings) // step + 1) * step, min(ratings) // step * step - 1, -step)

    def height(self, rating: int) -> float:
        return round(100 * (self.marks[0] - rating) / (self.marks[0] - self.marks[-1]), 1)

    def line(self, career: Career) -> str:
        span = (self.last - self.first).total_seconds() or 1
        points = [(100 * (at - self.first).total_seconds() / span, rating) for at, rating in career.ratings]
        return " ".join(f"{x:.1f},{self.height(rating)}" for x, rating in [*points, (100, points[-1][1])])


def pages(
    templates: Templates, seasons: Sequence[Season], careers: Sequence[Career], replays: Sequence[Replay]
) -> Iterator[tuple[str, str]]:
    """Each page's file name and text. Seasons and replays come newest first, and careers best first."""

    def render(name: str, **facts: object) -> str:
        return templates.environment.get_template(f"site/{name}.html.j2").render(SIGNATURE=SIGNATURE, **facts)

    for replay in replays:
        yield f"game-{replay.game}.html", render("replay", replay=replay)
    yield "games.html", render("games", replays=replays)
    chart = Chart(careers) if careers else None
    facts = {"seasons": seasons, "careers": careers, "replays": replays}
    yield "index.html", render("index", chart=chart, charted=careers[:_LINES_IN_CHART], **facts)
