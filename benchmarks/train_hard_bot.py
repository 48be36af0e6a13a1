"""Teach bot:hard by playing, and write what it learned to ketchup_pbem/bots/hard.json.

    pip install numpy
    OPENBLAS_NUM_THREADS=1 python -m benchmarks.train_hard_bot

It takes about 8 minutes on one core. It is seeded, though another processor or numpy may round differently and so
learn other numbers of about the same strength.

The method is temporal-difference learning: play a batch of games with the network as it is, move each of its
estimates towards what followed, and repeat. For speed the games are played side by side in arrays, so the rules and
the network's inputs are restated here, and a test holds them against the real ones. Run train_chances.py afterwards.
"""

import json
from itertools import combinations_with_replacement, product
from random import Random

import numpy as np

from benchmarks.scale import BRIEFLY, scaled
from ketchup_pbem import engine
from ketchup_pbem.bots import hard, normal
from ketchup_pbem.bots.simulation import Entrant, simulate

SEED = 1
BATCHES = {2: 2000, 3: 700, 4: 700, 5: 600}  # By number of players.
GAMES = 512  # In a batch.
UNITS = (48, 16)
SELF_PLAY = 0.25  # The other games are against `normal`. Alone, that would teach tricks that work on nobody else.
TRACE = 0.3  # How far an estimate learns from later turns rather than from the next estimate.
NOISE = 0.9  # Points of chance in each choice. With little, it settles on its first habits.
RATE = 0.006  # Of learning. It fades to almost nothing by the last batch.
STEP = 512  # Moves learned from at a time.

VALUES = np.array(engine.VALUES)
STARTS = np.array(hard.ROW_STARTS)
# A hand or a move is a count of each value.
MOVES = np.array(
    [np.bincount(cards, minlength=5) for size in (1, 2, 3) for cards in combinations_with_replacement(range(5), size)]
)
ALLOWED = (np.array(list(product(range(4), repeat=5)))[:, None] >= MOVES).all(axis=2)  # By hand, read in base 4.
NORMAL_WORTH = np.array(
    [
        [normal.worth(rows, tuple(VALUES.repeat(move).tolist())) for move in MOVES]
        for rows in product(*map(range, engine.VALUES))
    ]
)


def ramp(numbers, limit):
    return np.clip(numbers / limit, -1, 1)


def flags(places, size):
    inputs = np.zeros((len(places), size), np.float32)
    inputs[np.arange(len(places))[:, None], places] = 1
    return inputs


def join(*inputs):
    return np.concatenate([each[:, None] if each.ndim == 1 else each for each in inputs], axis=1, dtype=np.float32)


class Learner:
    """Layers of weights that learn by Adam."""

    def __init__(self, shapes, rng):
        self.layers = [rng.normal(0, 0.15, shape).astype(np.float32) for shape in shapes]
        self.means = [np.zeros_like(layer) for layer in self.layers]
        self.squares = [np.ones_like(layer) for layer in self.layers]

    def descend(self, slopes, rate, decay=1e-4):
        for layer, mean, square, slope in zip(self.layers, self.means, self.squares, slopes, strict=True):
            slope += decay * layer
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            layer -= rate * mean / (np.sqrt(square) + 1e-6)


class Network(Learner):
    """hard.Network, which learns on the squared error."""

    def __init__(self, rng):
        first, second = UNITS
        shapes = [(2 * hard.LENGTHS + 16, first), (3 * hard.LENGTHS + 5, first), (first, second), second, second]
        super().__init__(shapes, rng)

    def forward(self, table, move, games=slice(None)):
        """`games` says which line of `table` each move belongs to."""
        table_weights, move_weights, second_weights, bias, output = self.layers
        first = np.maximum((table @ table_weights)[games] + move @ move_weights, 0)
        second = np.maximum(first @ second_weights + bias, 0)
        return first, second, second @ output

    def learn(self, table, move, targets, rate):
        _, _, second_weights, _, output = self.layers
        first, second, estimates = self.forward(table, move)
        error = (estimates - targets) / len(targets)
        at_second = np.outer(error, output) * (second > 0)
        at_first = at_second @ second_weights.T * (first > 0)
        slopes = [table.T @ at_first, move.T @ at_first, first.T @ at_second, at_second.sum(axis=0), error @ second]
        self.descend(slopes, rate)

    @classmethod
    def stored(cls, players):
        network, layers = cls(np.random.default_rng(0)), json.loads(hard.WEIGHTS.read_bytes())[str(players)]
        table, move, second, bias, output = (np.array(layers[name], np.float32) for name in hard.Network._fields)
        network.layers = [table, move, second.T, bias, output]
        return network

    def saved(self):
        table, move, second, bias, output = (layer.astype(float).round(3) for layer in self.layers)
        return hard.Network(*(layer.tolist() for layer in (table, move, second.T, bias, output)))._asdict()


class Games:
    """A batch of games. Arrays are indexed by game, then seat, then value."""

    def __init__(self, players, rng):
        self.players = players
        self.decks = rng.permuted(np.tile(np.array(engine.DECK) - VALUES[0], (GAMES, 1)), axis=1)
        self.left = np.tile([len(engine.DECK[seat::players]) for seat in range(players)], (GAMES, 1))
        self.unplayed = np.tile([engine.DECK.count(value) for value in engine.VALUES], (GAMES, 1))
        self.rows = np.zeros((GAMES, 5), int)
        self.scores = np.zeros((GAMES, players), int)
        self.hands, self.last, self.waits = np.zeros((3, GAMES, players, 5), int)
        for seat in range(players):
            self.draw(np.arange(GAMES), seat)

    def draw(self, games, seat):
        for _ in range(3):
            held = self.hands[games, seat].sum(axis=1)
            pile = self.left[games, seat] - held
            draws = (held < 3) & (pile > 0)
            games = games[draws]
            self.hands[games, seat, self.decks[games, seat + (pile[draws] - 1) * self.players]] += 1

    def play(self, games, seat, moves):
        sets, self.rows[games] = np.divmod(self.rows[games] + moves, VALUES)
        self.scores[games, seat] += sets @ VALUES
        self.hands[games, seat] -= moves
        self.left[games, seat] -= moves.sum(axis=1)
        self.unplayed[games] -= moves
        self.last[games, seat] = moves
        self.waits[games, seat] = np.where(moves, 0, self.waits[games, seat] + moves.sum(axis=1, keepdims=True))
        self.draw(games, seat)

    def allowed(self, games, seat):
        return ALLOWED[np.ravel_multi_index(self.hands[games, seat].T, (4,) * 5)]

    def normal_moves(self, games, seat):
        worths = NORMAL_WORTH[np.ravel_multi_index(self.rows[games].T, engine.VALUES)]
        return MOVES[np.where(self.allowed(games, seat), worths, -np.inf).argmax(axis=1)]

    def nearest_end(self, seat):
        return np.delete(self.left, seat, axis=1).min(axis=1)

    def margin(self, seat):
        return self.scores[:, seat] - np.delete(self.scores, seat, axis=1).mean(axis=1)

    def table_inputs(self, games, seat):
        following = (seat + 1) % self.players
        last, end = self.last[games, following], self.nearest_end(seat)[games]
        unseen = self.unplayed[games] - self.hands[games, seat]
        return join(
            flags(2 * (STARTS + self.rows[games]) + (last > 0), 2 * hard.LENGTHS),
            flags(last.sum(axis=1, keepdims=True), 4),
            ramp(self.waits[games, following], 8),
            ramp(unseen / unseen.sum(axis=1, keepdims=True) * 5 - 1, 1),
            ramp(end, 50),
            ramp(end, 8),
        )

    def hard_moves(self, games, seat, network, rng, noise=NOISE):
        """As hard.best. Gives the moves, their inputs and their worth."""
        allowed = self.allowed(games, seat)
        line, number = allowed.nonzero()
        game, moves = games[line], MOVES[number]
        sets, rows = np.divmod(self.rows[game] + moves, VALUES)
        points = sets @ VALUES
        rivals = np.delete(self.scores, seat, axis=1)
        top = rivals.max(axis=1)
        lead = self.scores[game, seat] + points - top[game]
        left = self.left[game, seat] - moves.sum(axis=1)
        table = self.table_inputs(games, seat)
        move = join(
            flags(3 * (STARTS + rows) + self.hands[game, seat] - moves, 3 * hard.LENGTHS),
            ramp(lead, 40),
            ramp(lead, 8),
            ramp(left, 50),
            ramp(left, 8),
            ramp(left - self.nearest_end(seat)[game], 10),
        )
        share = (lead > 0) + (lead == 0) / (1 + (rivals == top[:, None]).sum(axis=1)[game])
        worth = points + np.where(left, network.forward(table, move, line)[2], hard.WIN * share)
        choices = np.full(allowed.shape, -np.inf)
        choices[line, number] = worth + rng.normal(0, noise, len(worth))
        chosen = (number == choices.argmax(axis=1)[line]).nonzero()[0]
        return moves[chosen], table, move[chosen], worth[chosen]


def experience(network, players, rng):
    """Play a batch. Gives the inputs of each move that the network made, and what it should have estimated."""
    batch, turns, seat = Games(players, rng), [], 0
    learns = (rng.random((GAMES, 1)) < SELF_PLAY) | (np.arange(GAMES)[:, None] % players == np.arange(players))
    while (going := batch.left.all(axis=1)).any():
        games = (going & ~learns[:, seat]).nonzero()[0]
        batch.play(games, seat, batch.normal_moves(games, seat))
        games = (going & learns[:, seat]).nonzero()[0]
        moves, table, move, worth = batch.hard_moves(games, seat, network, rng)
        forecast = batch.margin(seat)[games] + worth
        batch.play(games, seat, moves)
        turns.append((seat, games, table, move, forecast, batch.margin(seat)[games]))
        seat = (seat + 1) % players

    # Work back from the result, blending in what each later turn forecast.
    won = batch.scores == batch.scores.max(axis=1, keepdims=True)
    results = [batch.margin(seat) + hard.WIN * won[:, seat] / won.sum(axis=1) for seat in range(players)]
    lessons = []
    for seat, games, table, move, forecast, margin in reversed(turns):
        lessons.append((table, move, results[seat][games] - margin))
        results[seat][games] = TRACE * results[seat][games] + (1 - TRACE) * forecast
    return [np.concatenate(each, dtype=np.float32) for each in zip(*lessons, strict=True)]


def train(players):
    rng = np.random.default_rng([SEED, players])
    network = Network(rng)
    for fade in np.linspace(1, 0.01, scaled(BATCHES[players])).tolist():
        table, move, targets = experience(network, players, rng)
        for some in np.array_split(rng.permutation(len(targets)), len(targets) // STEP):
            network.learn(table[some], move[some], targets[some], RATE * fade)
    return network


def main():
    networks = {}
    for players in BATCHES:
        print(f"Training for {players} players", flush=True)
        networks[players] = train(players).saved()
    if BRIEFLY:
        return
    hard.WEIGHTS.write_text(json.dumps(networks, separators=(",", ":")) + "\n")
    for players in BATCHES:
        entrants = [Entrant("hard")] + [Entrant("normal")] * (players - 1)
        wins = sum(outcome.wins[0] for outcome in simulate(entrants, 500, Random(SEED)))
        print(f"{players} players: wins {wins / 500:.0%} of 500 games against normal")


if __name__ == "__main__":
    main()
