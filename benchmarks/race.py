"""The method: find each peer's loosest setting that gets our answer, then time them in turns."""

import os
import random
import tracemalloc
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import median
from time import perf_counter, sleep
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.results import Budget, Race

Call = Callable[[], Any]  # does the work, and returns the answer as numbers

AGREEMENT = 1e-8
SAME_PROBLEM = 1e-3  # a peer that gets no nearer than this is not in the race
SECONDS_A_RACE, FEWEST_ROUNDS, MOST_ROUNDS = 0.5, 3, 60
SLOW = 2.0  # seconds. A call that takes this long is timed once


@dataclass(frozen=True)
class Peer:
    """Another library. If it has `tolerances`, its default first, then `call` takes one.

    One that `stops_short` is raced as it stands, however far its answer is from ours.
    """

    name: str
    call: Callable[..., Any]
    tolerances: Sequence[float] = ()
    stops_short: bool = False

    def settings(self) -> list[Call]:
        """Its calls, from the loosest to the tightest."""
        return [partial(self.call, tol) for tol in self.tolerances] or [self.call]


class SelfTimed(NamedTuple):
    """The answer of a peer in another process, and the seconds that it measured there."""

    answer: Any
    seconds: float


class _Trial(NamedTuple):
    call: Call
    seconds: float
    gap: float


def race(
    work: str, data: str, ours: Call, peers: Sequence[Peer], target: float | None = None
) -> Race:
    """Race the peers, which are best listed quickest first. It fails if none gets our answer."""
    answer, our_seconds = timed(ours)
    finalists: list[tuple[Peer, _Trial, _Trial]] = []
    for peer in peers:
        to_beat = min((chosen.seconds for _, chosen, _ in finalists), default=np.inf)
        trials = _tighten(peer, np.asarray(answer, float), give_up=2 * to_beat)
        # Where it cannot get to 1e-8, it runs at the loosest setting that is about its best.
        enough = max(AGREEMENT, 3 * min(trial.gap for trial in trials))
        chosen = next(trial for trial in trials if trial.gap <= enough)
        if chosen.gap <= SAME_PROBLEM or (peer.stops_short and chosen.gap < np.inf):
            finalists.append((peer, chosen, trials[0]))
    if not finalists:
        raise AssertionError(f"No peer got our answer for {work} on {data}.")

    to_beat = min(chosen.seconds for _, chosen, _ in finalists)
    finalists = [entry for entry in finalists if entry[1].seconds <= 2 * to_beat + 0.02]
    first_times = {ours: our_seconds} | {t.call: t.seconds for _, *ts in finalists for t in ts}
    best = in_turns(first_times)
    peer, chosen, default = min(finalists, key=lambda entry: best[entry[1].call])
    at_default = (best[default.call], default.gap) if peer.tolerances else None
    return Race(
        work, data, best[ours], peer.name, best[chosen.call], chosen.gap, target, at_default
    )


def in_turns(first_times: dict[Call, float]) -> dict[Call, float]:
    """The best of several times for each call, interleaved so that all see the same machine.

    The order is shuffled, or the same call would always find the cache as the slowest one left it.
    """
    best, start, rng = dict(first_times), perf_counter(), random.Random(0)
    for done in range(MOST_ROUNDS):
        if done >= FEWEST_ROUNDS and perf_counter() - start > SECONDS_A_RACE:
            break
        for call in rng.sample(list(best), len(best)):
            if best[call] < SLOW:
                best[call] = min(best[call], timed(call)[1])
    return best


def best_times(*calls: Call) -> list[float]:
    """The best of several times for each call."""
    return list(in_turns({call: timed(call)[1] for call in calls}).values())


def timed(call: Call) -> tuple[Any, float]:
    """What a call returns, and the seconds that it took."""
    start = perf_counter()
    answer = call()
    return answer if isinstance(answer, SelfTimed) else (answer, perf_counter() - start)


def growth(work: str, data: str, small: Call, ten_times: Call) -> Budget:
    """What ten times the rows does to the time."""
    before, after = best_times(small, ten_times)
    return Budget("Time for ten times the rows", f"{work}, {data}", after / before, 15, "×")


def threads(work: str, data: str, call: Call) -> Budget:
    """The time as most users run it, with a thread for each core, over that on one thread."""
    times = []
    for count in (1, os.cpu_count()):
        with threadpool_limits(count):
            sleep(0.5)  # new threads spin before they settle
            times.append(median(timed(call)[1] for _ in range(9)))
    return Budget(
        "Time on all cores over that on one", f"{work}, {data}", times[1] / times[0], None, "×"
    )


def memory(work: str, data: str, call: Call, X: Any, limit: float | None = 3) -> Budget:
    """The most that a call allocates at once, over the size of X."""
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    size = np.asarray(X).nbytes
    return Budget("Peak memory over that of X", f"{work}, {data}", peak / size, limit, "×")


def gap_between(ours: Any, theirs: Any) -> float:
    """The largest difference, over the largest entry of our answer. A NaN is infinitely far."""
    gap = np.abs(np.asarray(theirs, float) - ours).max() / np.abs(ours).max()
    return float(np.nan_to_num(gap, nan=np.inf))


def _tighten(peer: Peer, answer: Any, give_up: float) -> list[_Trial]:
    """Try its settings until one agrees, or is too slow to win."""
    trials: list[_Trial] = []
    for call in peer.settings():
        theirs, seconds = timed(call)
        if not trials and seconds < SLOW:  # the first call also pays for imports and compiling
            seconds = timed(call)[1]
        trials.append(_Trial(call, seconds, gap_between(answer, theirs)))
        if trials[-1].gap <= AGREEMENT or seconds > give_up:
            break
    return trials
