"""From paired timings to a verdict.

The interval is the sign test's: it assumes nothing about the shape of the noise, so a run that a
neighbour disturbed counts as one run, however slow it was."""
import math
import statistics
from dataclasses import dataclass


@dataclass(frozen=True)
class Ratio:
    pairs: int
    median: float
    low: float
    high: float

    def verdict(self, target: float, enough_pairs: int) -> str:
        if self.pairs < enough_pairs or self.low <= target <= self.high:
            return "unresolved"
        return "met" if self.high < target else "missed"


def ratio_of(times: list[float], baselines: list[float]) -> Ratio:
    """The median of the pairs' ratios, and an interval that holds the true one 95% of the time or
    more. Five pairs or fewer bound nothing."""
    ratios = sorted(time / baseline for time, baseline in zip(times, baselines, strict=True))
    count = len(ratios)
    rank = 0
    while 40 * sum(math.comb(count, below) for below in range(rank + 1)) <= 2 ** count:
        rank += 1
    low, high = (ratios[rank - 1], ratios[-rank]) if rank else (0, math.inf)
    return Ratio(count, statistics.median(ratios), low, high)
