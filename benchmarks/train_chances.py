"""Teach the network its second output, the chance of winning, and write that to ketchup_pbem/bots/odds.json.

    OPENBLAS_NUM_THREADS=1 python -m benchmarks.train_chances

It takes about 4 minutes on one core, and is seeded. The hard bot plays itself and stays as it is. Each chance is moved
towards the chance at that seat's next turn, and the last towards the result.
"""

import json

import numpy as np

from benchmarks.scale import BRIEFLY, scaled
from benchmarks.train_hard_bot import GAMES, Games, Learner, Network
from ketchup_pbem.bots import hard, odds

SEED = 1
BATCHES = scaled(300)  # For each number of players
UNITS = 24
SHORT = 0.3  # The share of the games that end at a score
NOISE = 0.2  # Points of chance in each choice
TRACE = 0.75
RATE = 0.008
STEP = 1024


class Head(Learner):
    def __init__(self, rng):
        super().__init__([(len(odds.inputs(0, 0, 0, 0, 1, 1, 1)), UNITS), UNITS, UNITS], rng)

    def forward(self, inputs):
        weights, biases, output = self.layers
        units = np.maximum(inputs @ weights + biases, 0)
        return units, (1 + np.tanh(units @ output / 2)) / 2

    def learn(self, inputs, targets, rate):
        units, chances = self.forward(inputs)
        error = (chances - targets) / len(targets)
        at_units = np.outer(error, self.layers[2]) * (units > 0)
        self.descend([inputs.T @ at_units, at_units.sum(axis=0), error @ units], rate, decay=1e-6)

    def saved(self):
        weights, biases, output = (layer.astype(float).round(4) for layer in self.layers)
        return odds.Head(weights.T.tolist(), biases.tolist(), output.tolist())._asdict()


def experience(network, head, players, rng):
    """Play a batch. Gives the inputs after each move that did not end its game, and the chance that they had."""
    batch, turns, seat = Games(players, rng), [], 0
    target = np.where(rng.random(GAMES) < SHORT, rng.integers(5, 41, GAMES), hard.NO_TARGET)

    def going():
        return batch.left.all(axis=1) & (batch.scores.max(axis=1) < target)

    while len(games := going().nonzero()[0]):
        moves, table, move, _ = batch.hard_moves(games, seat, network, rng, NOISE)
        batch.play(games, seat, moves)
        goes_on = going()[games]
        games, rivals = games[goes_on], np.delete(batch.scores, seat, axis=1)[games[goes_on]]
        estimate = network.forward(table[goes_on], move[goes_on])[2]
        scores = batch.scores[games, seat], rivals.max(axis=1), rivals.mean(axis=1)
        known = odds.inputs(estimate, *scores, batch.left[games, seat], batch.nearest_end(seat)[games], target[games])
        turns.append((seat, games, np.stack(known, axis=1, dtype=np.float32)))
        seat = (seat + 1) % players

    won = batch.scores == batch.scores.max(axis=1, keepdims=True)
    results, lessons = (won / won.sum(axis=1, keepdims=True)).T.copy(), []
    for seat, games, inputs in reversed(turns):
        lessons.append((inputs, results[seat][games]))
        results[seat][games] = TRACE * results[seat][games] + (1 - TRACE) * head.forward(inputs)[1]
    return [np.concatenate(each, dtype=np.float32) for each in zip(*lessons, strict=True)]


def train(players, batches=BATCHES):
    rng = np.random.default_rng([SEED, players])
    network, head = Network.stored(players), Head(rng)
    for fade in np.linspace(1, 0.01, batches).tolist():
        inputs, targets = experience(network, head, players, rng)
        for some in np.array_split(rng.permutation(len(targets)), len(targets) // STEP):
            head.learn(inputs[some], targets[some], RATE * fade)
    return head


if __name__ == "__main__":
    heads = {players: train(players).saved() for players in range(2, 6)}
    if not BRIEFLY:
        odds.WEIGHTS.write_text(json.dumps(heads, separators=(",", ":")) + "\n")
