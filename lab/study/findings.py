"""What the finished games of a study say, for tables, charts and the panel alike."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lab.base.words import as_subject, capital, possessive, with_subjects
from lab.study import intervals
from lab.study.cases import Case
from lab.study.intervals import Interval
from lab.study.result import Job, Result

_NUMBER = re.compile(r"([0-9]{1,18})")
_FEW_GAMES = 20
MEASURES = {"score": "Score", "losses": "Strength lost"}


class Difference(NamedTuple):
    """One side's lot in a case, less its lot in the first case, over the seeds that both have."""

    side: str
    pairs: int
    wins: Interval
    score: Interval
    losses: Interval


class Finding:
    """The finished games of one case, by seed."""

    def __init__(self, case: Case, results: Mapping[int, Result]) -> None:
        self.case, self.results = case, results
        self.sides = case.scenario.sides

    def wins(self, side: str | None) -> int:
        """None counts the draws."""
        return sum(result.winner == side for result in self.results.values())

    def rate(self, side: str | None) -> Interval:
        return intervals.rate(self.wins(side), len(self.results))

    def values(self, measure: str, side: str) -> list[int]:
        return [getattr(result, measure)[side] for result in self.results.values()]

    def measured(self, name: str) -> dict[int, float]:
        """One of the user's measures, by seed, for the games in which it had a value."""
        values = {seed: result.measures[name] for seed, result in self.results.items()}
        return {seed: value for seed, value in values.items() if value is not None}

    def measure_lines(self) -> list[str]:
        lines = []
        for name in next(iter(self.results.values())).measures:
            values = list(self.measured(name).values())
            words = "in no game"
            if values:
                mean, low, high = intervals.mean(values)
                words = f"mean {figure(mean)}" + f" (95%: {figure(low)} to {figure(high)})" * (
                    len(values) > 1
                )
                words += f", in {len(values)} of {len(self.results)} games" * (
                    len(values) < len(self.results)
                )
            lines.append(f"{name}: {words}")
        return lines

    def fights(self) -> dict[str, float]:
        """Combats a game, by hex number."""
        total = Counter[str]()
        for result in self.results.values():
            total.update(result.fights)
        return {where: count / len(self.results) for where, count in total.most_common()}

    def endings(self) -> list[tuple[str | None, str, int]]:
        """Winner, reason and count, commonest first. Reasons that differ only in figures count as one."""
        groups = defaultdict(list)
        for result in self.results.values():
            groups[result.winner, _NUMBER.sub("0", result.reason)].append(_NUMBER.split(result.reason))
        found = [
            (winner, "".join(map(_span, zip(*texts, strict=True))), len(texts))
            for (winner, _), texts in groups.items()
        ]
        return sorted(found, key=lambda ending: -ending[2])

    def against(self, first: "Finding") -> list[Difference]:
        pairs = [(first.results[seed], self.results[seed]) for seed in self.results if seed in first.results]
        if self.case is first.case or not pairs:
            return []
        return [_difference(side, pairs) for side in self.sides if side in first.sides]

    def verdict(self, first: "Finding") -> str:
        """A sentence: who has the better of this case or, after the first, what it changes."""
        if differences := self.against(first):
            side, _, wins, *_ = max(differences, key=lambda difference: abs(difference.wins.value))
            change = f"{possessive(self.sides[side].name)} win rate"
            bounds = f"{points(wins.low)} to {points(wins.high)}"
            if not wins.clear:
                return f"No clear change in {change}: {points(wins.value)} points (95%: {bounds})."
            verb = "rises" if wins.value > 0 else "falls"
            return f"{capital(change)} {verb} by {abs(wins.value) * 100:.0f} points (95%: {bounds})."
        leader, other = sorted(self.sides, key=self.wins, reverse=True)
        won, lost, games = self.wins(leader), self.wins(other), len(self.results)
        if not won:
            return "Every game is drawn."
        ahead, behind = (as_subject(self.sides[side].name) for side in (leader, other))
        score = f"{capital(ahead)} won {won} and {behind} {lost} of {games}"
        if intervals.surely_most(won, won + lost):
            return f"{score}: a lead that chance does not explain."
        return f"{score}: {'too few games to tell' if games < _FEW_GAMES else 'no clear lead'}."

    def luck(self) -> str:
        """A sentence on how likely the result of the real game was, if there is one."""
        if (played := self.case.played) is None:
            return ""
        result = f"{as_subject(self.sides[played.winner].name)} won" if played.winner else "it was a draw"
        result += f" ({with_subjects(played.reason, (side.name for side in self.sides.values()))})"
        same, games = self.wins(played.winner), len(self.results)
        if intervals.surely_most(same, games):
            answer = "Not luck: the position and the orders decided it."
        elif intervals.surely_most(games - same, games):
            answer = "Luck: it usually ends otherwise."
        elif games < _FEW_GAMES:
            answer = "Too few games to tell."
        else:
            answer = "It could have gone either way."
        return f"{answer} As played {result}, and {same} of {games} continuations end the same way."


def points(share: float) -> str:
    """A change of rate in percentage points, with its sign."""
    return f"{round(share * 100):+d}".replace("-", "−").replace("+0", "0")


def figure(value: float, *, sign: bool = False) -> str:
    """Three significant digits, or all those before the point."""
    rounded = round(value, 9)
    return f"{rounded:{'+' * sign}{',.0f' if abs(value) >= 100 else '.3g'}}".replace("-", "−", rounded < 0)


def findings(cases: Sequence[Case], results: Mapping[Job, Result]) -> list[Finding]:
    """One for each case, in order, even if none of its games has finished."""
    by_case: list[dict[int, Result]] = [{} for _ in cases]
    for job in sorted(results):
        by_case[job.case][job.seed] = results[job]
    return [Finding(case, own) for case, own in zip(cases, by_case, strict=True)]


def _span(parts: Sequence[str]) -> str:
    return parts[0] if len(set(parts)) == 1 else f"{min(parts, key=int)}–{max(parts, key=int)}"


def _difference(side: str, pairs: Sequence[tuple[Result, Result]]) -> Difference:
    swings = Counter((after.winner == side) - (before.winner == side) for before, after in pairs)
    return Difference(
        side,
        len(pairs),
        intervals.paired_rates(swings[1], swings[-1], len(pairs)),
        intervals.mean([after.score[side] - before.score[side] for before, after in pairs]),
        intervals.mean([after.losses[side] - before.losses[side] for before, after in pairs]),
    )
