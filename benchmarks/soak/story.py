"""Playing a game through from its deck and moves, beside what each of its players was told."""

from benchmarks.soak import rules
from benchmarks.soak.mails import cards_in


class Story:
    """`tables[n]` is the table after n moves. `own[n]` is who chose move n, by its player's mail."""

    def __init__(self, number, deal, mails, complain):
        self.number, self.deal, self._complain = number, deal, complain
        self.people = [(seat, address) for seat, address in enumerate(deal.seats) if address]
        self.mails = {address: [mail for mail in mails if mail.to == address] for _, address in self.people}
        self.moves, self.own, self.tables = [], {}, [rules.deal(deal.deck, len(deal.seats))]
        for turn, cards in enumerate(map(cards_in, deal.moves.split())):
            if not self.tables[-1].holds(self.seat(turn), cards) or self.is_over:
                self.complain("wrong position", turn, f"{cards} was played, which cannot be")
                break
            self.moves.append(cards)
            self.tables.append(self.tables[-1].after(self.seat(turn), cards))
        for _, address in self.people:
            self._hear(address)

    @property
    def is_over(self):
        return self.tables[-1].is_over(self.deal.first_to)

    def seat(self, turn):
        return turn % len(self.deal.seats)

    def mover(self, turn):
        return self.deal.seats[self.seat(turn)]

    def mails_at(self, address, turn):
        return [mail for mail in self.mails[address] if mail.turn == turn]

    def complain(self, check, turn, what):
        self._complain(check, f"game {self.number}, move {turn + 1}: {what}")

    def _hear(self, address):
        """A move counts as the player's own unless their next mail names its cards as played for them."""
        known = 0
        for mail in sorted((mail for mail in self.mails[address] if mail.turn), key=lambda mail: mail.turn):
            turns = [turn for turn in range(known, min(mail.turn, len(self.moves))) if self.mover(turn) == address]
            named, known = mail.played_for_reader, mail.turn
            for turn in reversed(turns):
                # Only the first since their last mail can have been asked for, and that mail may be told of again.
                was_asked = any(each.asks for each in self.mails_at(address, turn))
                fitting = [move for move in named if move.cards == self.moves[turn]]
                likelier = [move for move in fitting if (move.by == "deadline") == was_asked]
                fitting = likelier if likelier or was_asked else fitting
                # A mail groups moves by who chose them, so the same cards may stand under an order and under a bot.
                is_routine = self.tables[turn].is_routine(self.seat(turn), self.moves[turn])
                fitting = [move for move in fitting if (move.by == "order") == is_routine] or fitting
                self.own[turn] = fitting[-1].by if fitting else "self"
                if fitting:
                    named.remove(fitting[-1])
