"""Piecing a game together from its deck and from what each of its players was told."""

from benchmarks.soak import rules


class Story:
    """`moves` is the fullest account, and `tables[n]` the table after n of them. `own[n]` is its player's version."""

    def __init__(self, number, deal, mails, complain):
        self.number, self.deal, self._complain = number, deal, complain
        self.people = [(seat, address) for seat, address in enumerate(deal.seats) if address]
        self.mails = {address: [mail for mail in mails if mail.to == address] for _, address in self.people}
        accounts = {address: self._account(address) for _, address in self.people}
        self.moves, self.own, self.tables = [], {}, [rules.deal(deal.deck, len(deal.seats))]
        while told := {account[len(self.moves)].cards for account in accounts.values() if len(self.moves) in account}:
            turn, table, cards = len(self.moves), self.tables[-1], min(told)
            if len(told) > 1 or not table.holds(self.seat(turn), cards) or self.is_over:
                self.complain("wrong position", turn, f"the mails tell of {told}, which cannot be")
                break
            self.moves.append(cards)
            self.tables.append(table.after(self.seat(turn), cards))
            if own := accounts.get(self.mover(turn), {}).get(turn):
                self.own[turn] = own.by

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

    def _account(self, address):
        """The moves that this player was told of, by turn. The last move in a mail's news is the latest."""
        account, known = {}, 0
        for mail in sorted((mail for mail in self.mails[address] if mail.turn), key=lambda mail: mail.turn):
            news = dict(zip(range(mail.turn - 1, known - 1, -1), reversed(mail.moves), strict=False))
            if len(news) < mail.turn - known:
                self.complain("mail lost", known, f"{address} was never told of it")
            account, known = account | news, mail.turn
        return account
