"""How true the chance of winning is, what luck explains, and how `bot:even` plays: python -m benchmarks.coach [GAMES]

The child, the beginner and the steady player are simple models, not people.
"""

import sys
import time
from random import Random
from statistics import mean, pstdev

from benchmarks.scale import scaled
from ketchup_pbem import bots, engine


def bot(level):
    return lambda view, rng: bots.choose(level, view, rng)


def learner(overlooks):
    """Takes the most points, unless it fails to see them. Otherwise it plays one card, at random."""

    def choose(view, rng):
        best = max(view.moves, key=view.points)
        return best if view.points(best) and rng.random() >= overlooks else (rng.choice(view.hand),)

    return choose


def by_chance(view, rng):
    chances = bots.chances(view)
    return max(chances, key=chances.get)


def games(count, players, first_to=None):
    """Each game's deck, its positions, and each seat's share of the win. The players move one seat on each time."""
    rng = Random(1)
    for number in range(count):
        deck, seats = engine.shuffled(rng), players[number % len(players) :] + players[: number % len(players)]
        positions = [engine.deal(deck, len(players), first_to)]
        while (seat := (last := positions[-1]).to_move) is not None:
            positions.append(engine.play(last, seat, seats[seat](engine.view(last, seat), rng)))
        yield deck, positions, [(seat in last.winners) / len(last.winners) for seat in range(len(players))]


def wins(count, players):
    return mean(won[-number % len(players)] for number, (_, _, won) in enumerate(games(count, players)))


def mean_error(count, players, first_to=None):
    """Chances are grouped by tenths, and each group's mean is held against how often its games were won."""
    errors, total = [0.0] * 10, 0
    for _, positions, won in games(count, [bot("hard")] * players, first_to):
        for number in range(0, len(positions) - 1, 7):
            view = engine.view(positions[number], number % players)
            chance = bots.chances(view)[positions[-1].turns[number].cards]
            errors[min(int(chance * 10), 9)] += chance - won[view.seat]
            total += 1
    return sum(map(abs, errors)) / total


def main(count):
    for players, first_to in ((2, None), (3, None), (4, None), (5, None), (2, 20), (4, 20)):
        print(
            f"{players} players, first to {first_to}: mean error {mean_error(count, players, first_to):.1%}", flush=True
        )
    rests, began = [], time.process_time()
    for deck, positions, won in games(max(count // 5, 2), [bot("hard")] * 2):
        rests.append(won[0] - bots.luck(deck, 2, [turn.cards for turn in positions[-1].turns])[0])
    seconds = (time.process_time() - began) / len(rests)
    print(f"a result less its luck deviates by {pstdev(rests):.2f}; {seconds:.2f} s to play and judge a game")
    print(f"the move with the best chance wins {wins(count, [by_chance, bot('hard')]):.0%} against hard")
    for name, player in {"a child": learner(0.25), "a beginner": learner(0), "normal": bot("normal")}.items():
        print(f"{name} wins {wins(count, [player, bot('even')]):.0%} against even", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else scaled(1000))
