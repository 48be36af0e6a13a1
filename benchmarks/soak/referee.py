"""The verdict, from the decks, the replies that players sent and the mails that the relay took."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from benchmarks.soak import secrecy
from benchmarks.soak.host import DEADLINE, TURNS_ONLY
from benchmarks.soak.mails import Mail, cards_in
from benchmarks.soak.story import Story

_REFUSED_MOVE = re.compile(r"We read “([3-7 ]+)”")
_LOGGED_ERROR = re.compile(r"^(?:\S+ \S+ ERROR|Traceback).*", re.MULTILINE)


class Evidence(NamedTuple):
    deals: dict
    seasons: dict
    replies: list
    taken: list
    log: str
    counts: Counter


class Referee:
    """`complaints` holds the failures of each check by its name, and `counts` says how much there was to check."""

    def __init__(self, evidence):
        self.complaints, self.counts = {}, evidence.counts.copy()
        self._mails = self._without_repeats(map(Mail, evidence.taken))
        by_game, self._replies, self._reminders = defaultdict(list), defaultdict(list), defaultdict(list)
        for mail in self._mails:
            by_game[mail.game].append(mail)
            if mail.kind == "reminder":
                self._reminders[mail.to].append(mail)
        for reply in evidence.replies:
            if reply.cards and reply.accepted_at is not None:
                self._replies[reply.game, reply.sender].append(reply)
        stories = {game: Story(game, deal, by_game[game], self._complain) for game, deal in evidence.deals.items()}
        for story in stories.values():
            self._judge(story)
        for number, season in evidence.seasons.items():
            self._check_season(season, [each for each in stories.values() if each.deal.tournament == number])
        secrecy.check_tokens(self._mails, self._complain)
        secrecy.check_hands(self._mails, stories, self._complain)
        for line in _LOGGED_ERROR.findall(evidence.log):
            self._complain("error logged", line)

    def _complain(self, check, what):
        self.complaints.setdefault(check, []).append(what)

    def _without_repeats(self, mails):
        firsts = {}
        for mail in mails:
            first = firsts.setdefault(mail.id, mail)
            self.counts["mails" if first is mail else "mails repeated"] += 1
            if (first.to, first.raw) != (mail.to, mail.raw):
                self._complain("token shown", f"{mail} differs from another with that Message-ID")
        return list(firsts.values())

    def _judge(self, story):
        deal = story.deal
        sorts = {"games": True, "games: quick": deal.quick, "games: with bots": None in deal.seats}
        sorts["games: in tournaments"] = deal.tournament is not None
        self.counts.update(name for name, is_so in sorts.items() if is_so)
        self.counts["moves"] += len(story.moves)
        self.counts.update(f"moves: by {by}" for by in story.own.values())
        if not story.is_over:
            story.complain("unfinished", len(story.moves), "it never came")
        for _, address in story.people:
            self._check_choices(story, address)
            self._check_replies(story, address)
            self._check_owed_mail(story, address)

    def _check_choices(self, story, address):
        """Each of this player's moves was their choice, or followed from a rule that they had been told."""
        sent, misses = {(reply.turn, reply.cards) for reply in self._replies[story.number, address]}, 0
        for turn, cards in enumerate(story.moves):
            if story.mover(turn) != address:
                continue
            by = story.own.get(turn)
            if by == "self":
                is_fair, misses = (turn, cards) in sent, 0
            elif by == "deadline":
                told = next(mail for mail in story.mails[address] if (mail.turn or 0) > turn)
                is_fair, misses = self._was_time_up(story, turn, told.at), misses + 1
            elif by == "order":
                was_told = "This is a quick game: we make the routine moves" in story.mails[address][0].text
                is_fair = story.deal.quick and was_told and story.tables[turn].is_routine(story.seat(turn), cards)
            else:
                is_fair = by == "stand-in" and misses >= 3
            if not is_fair:
                story.complain("not chosen", turn, f"{cards} was played for {address} by {by}")

    def _was_time_up(self, story, turn, at):
        """Whether the player had by then been asked, warned of the bot, reminded, and given their whole time."""
        address = story.mover(turn)
        asked = next((mail for mail in story.mails_at(address, turn) if mail.asks), None)
        was_warned = any("then a bot moves for you" in mail.text for mail in story.mails[address] if mail.at < at)
        if asked is None or not was_warned or at - asked.at < DEADLINE:
            return False
        reminders = (mail for mail in self._reminders[address] if asked.at < mail.at < at)
        return any(mail.game == story.number or f"== Game {story.number} with" in mail.text for mail in reminders)

    def _check_replies(self, story, address):
        """Each accepted move was played, or else refused for a good reason; and only one of the two, once."""
        unplayed = Counter()
        for reply in self._replies[story.number, address]:
            by = story.own.get(reply.turn)
            is_played = by == "self" and story.moves[reply.turn] == reply.cards
            self.counts["replies played" if is_played else "replies refused"] += 1
            self.counts["replies played: on the web"] += bool(is_played and reply.link)
            unplayed[reply.cards] += not is_played and not reply.link  # The web's refusals are on its page.
            if reply.redirects > is_played:
                story.complain("move doubled" if is_played else "move lost", reply.turn, f"{address} on the web")
            if by != "self" and not (by and self._was_time_up(story, reply.turn, reply.accepted_at)):
                story.complain("move lost", reply.turn, f"{address} sent {reply.cards} in time")
        answers = "".join(mail.text for mail in story.mails[address])
        refused = Counter(map(cards_in, _REFUSED_MOVE.findall(answers)))
        for cards in unplayed - refused:
            self._complain("move lost", f"game {story.number}: {cards} from {address} was neither played nor refused")
        for cards in refused - unplayed:
            self._complain("move doubled", f"game {story.number}: {cards} from {address} was handled twice")

    def _check_owed_mail(self, story, address):
        """Wherever a game waited for a person, they were asked, and the others were told if they wanted to be."""
        waits = [turn for turn, by in story.own.items() if by in ("self", "deadline")]
        wants_all = not story.deal.quick and address not in TURNS_ONLY
        owed = {
            turn: "turn" if story.mover(turn) == address else "status"
            for turn in waits
            if story.mover(turn) == address or wants_all or turn == waits[0]
        }
        for turn, kind in (owed | ({len(story.moves): "result"} if story.is_over else {})).items():
            self.counts[f"mails owed: {kind}"] += 1
            if not any(_serves_as(kind, mail) for mail in story.mails_at(address, turn)):
                story.complain("mail lost", turn, f"{address} got no {kind} mail")

    def _check_season(self, season, stories):
        self.counts["tournaments"] += 1
        finals = [mail for mail in self._mails if mail.kind == "standings" and f"{season.name} is over" in mail.text]
        for address in season.entrants:
            games = sum(story.is_over and address in story.deal.seats for story in stories)
            if games != season.games_each:
                self._complain("unfinished", f"{season.name}: {address} played {games} of {season.games_each} games")
            elif not any(mail.to == address for mail in finals):
                self._complain("mail lost", f"{season.name}: {address} got no final table")


def _serves_as(kind, mail):
    """The notice that a paused game goes on stands for the usual mail. A refusal can overtake a held turn mail."""
    asks_instead = kind == "turn" and mail.kind == "refusal" and mail.asks and mail.to in TURNS_ONLY
    return mail.kind == kind or "The game goes on" in mail.text or asks_instead
