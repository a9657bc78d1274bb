"""A study's results as the page shows them, one tab at a time."""

import base64
import io
from collections.abc import Callable
from statistics import fmean
from typing import Any

import numpy as np
from matplotlib.colors import to_hex

from lab.base.errors import BadInputError
from lab.base.words import with_subjects
from lab.engine.registry import find_rules
from lab.scenario.scenario import Scenario
from lab.seats.messages.study import ShowResults
from lab.study import effects, report
from lab.study.cases import Case
from lab.study.chances import along_the_game, turning_point
from lab.study.charts import bins
from lab.study.findings import MEASURES, Finding
from lab.study.heat import HEAT, Backdrop, backdrop_of, heat_scale
from lab.study.ranges import described
from lab.study.record import METHOD, compare, conclusions
from lab.study.sampling import SampledCase
from lab.study.study import Study

PAGE_ROWS = 50
_HOTTEST = 6
_WINNER = 3


class Results:
    """All cases of a panel's study share a board, rules and sides."""

    def __init__(self, study: Study) -> None:
        self.study = study
        scenario = study.cases[0].scenario
        self._scenario, self._clock = scenario, find_rules(scenario.rules)(scenario.setting()).clock
        self._along, sampled = study.cases[0].moment is not None, isinstance(study.cases[0], SampledCase)
        # `case` and `winner` filter, `sort` is a column's place, and `hasMap` spares sending the map again.
        self._look: dict[str, Any] = {
            "tab": "chances" if self._along else "ranking" if sampled else "wins",
            "measure": None,
            "case": None,
            "winner": None,
            "sort": None,
            "falling": False,
            "page": 0,
            "hasMap": False,
        }
        self._map: tuple[Backdrop, str] | None = None
        self._kept: tuple[object, dict[str, Any]] = (None, {})

    def look(self, message: ShowResults) -> None:
        if (message.case or 0) >= len(self.study.cases):
            raise BadInputError("This study has no such case.")
        effects.response_called(self.study, message.measure)
        self._look = self._look | message.model_dump(by_alias=True, exclude_unset=True, exclude={"do", "to"})

    @property
    def lacks_map(self) -> bool:
        return self._map is None and self._look["tab"] == "map"

    def print_map(self) -> None:
        """This takes a second or two."""
        backdrop, file = backdrop_of(self._scenario), io.BytesIO()
        backdrop.image.save(file, "jpeg", quality=85)
        self._map = backdrop, "data:image/jpeg;base64," + base64.b64encode(file.getvalue()).decode()

    def frame(self) -> dict[str, Any]:
        study = self.study
        inputs = (len(study.results), len(study.failed), study.total, self._look, self._map is None)
        if self._kept[0] != inputs:
            self._kept = inputs, self._frame()
        return self._kept[1]

    def _frame(self) -> dict[str, Any]:
        study, found = self.study, self.study.findings()
        tabs: dict[str, Callable[[list[Finding]], Any]] = {
            "wins": win_rows,
            "spread": self._spread,
            "map": self._heat,
            "games": self._games,
        }
        tabs |= {"record": self._record, "ranking": self._ranking, "chances": self._chances}
        return {
            "done": sum(len(each.results) for each in found),
            "failed": len(study.failed),
            "total": study.total,
            "mishaps": study.mishaps(),
            "cases": [case.label for case in study.cases],
            "sides": side_rows(self._scenario),
            "look": self._look,
            "has": {
                "record": bool(study.cases[0].record),
                "ranking": report.is_ranked(study),
                "chances": self._along,
            },
            "precision": report.precision_note(study),
            "body": tabs[self._look["tab"]](found) if any(each.results for each in found) else None,
        }

    def _ranking(self, found: list[Finding]) -> dict[str, Any]:
        response = effects.response_called(self.study, self._look["measure"])
        ranked = effects.worth_showing(effects.effects(self.study, response))
        return {
            "measures": [(name, each.title) for name, each in effects.responses(self.study).items()],
            "conclusion": effects.conclusion(ranked, response),
            "rows": [
                {
                    "label": each.label,
                    "change": list(each.change),
                    "words": list(map(response.spoken, each.change)),
                    "clear": each.change.clear,
                }
                for each in ranked
            ],
            "method": effects.METHOD,
        }

    def _chances(self, found: list[Finding]) -> dict[str, Any]:
        moments = along_the_game(self.study)
        return {
            "conclusion": turning_point(moments),
            "moments": [
                {
                    "time": each.case.moment,
                    "label": each.case.title,
                    "rates": [list(each.rate(side)) for side in each.sides],
                }
                for each in moments
            ],
        }

    def _spread(self, found: list[Finding]) -> list[dict[str, Any]]:
        shown, measures = [each for each in found if each.results], []
        for measure, title in MEASURES.items():
            values = [[each.values(measure, side) for side in each.sides] for each in shown]
            edges = bins([value for case in values for side in case for value in side])
            rows = [
                {
                    "label": each.case.label,
                    "counts": [np.histogram(side, edges)[0].tolist() for side in case],
                    "means": [fmean(side) for side in case],
                    "games": len(each.results),
                }
                for each, case in zip(shown, values, strict=True)
            ]
            measures.append({"title": title, "edges": edges.tolist(), "rows": rows})
        return measures

    def _record(self, found: list[Finding]) -> dict[str, Any]:
        rows = compare(found[self._look["case"] or 0])
        shown = ("fact", "recorded", "simulated", "inside", "source", "note")
        return {
            "conclusions": conclusions(rows) if rows else ["No game of this case has finished."],
            "rows": [{name: getattr(row, name) for name in shown} | {"bar": row.bar()} for row in rows],
            "method": METHOD,
        }

    def _heat(self, found: list[Finding]) -> dict[str, Any]:
        if self._map is None:
            return {}
        backdrop, image = self._map
        everywhere = [each.fights() for each in found]
        fights, most = (
            everywhere[self._look["case"] or 0],
            max(max(f.values(), default=0) for f in everywhere),
        )
        scale, corners = heat_scale(most), backdrop.corners(list(fights)).round(1).tolist()
        colours = HEAT(scale(np.array(list(fights.values()))))
        return {
            "image": None if self._look["hasMap"] else image,
            "whole": backdrop.box,
            "box": backdrop.framing([where for own in everywhere for where in own]),
            "hexes": [
                [points, to_hex(colour, keep_alpha=True), backdrop.name(where), combats]
                for points, colour, (where, combats) in zip(corners, colours, fights.items(), strict=True)
            ],
            "hottest": _HOTTEST,
            "key": [
                (to_hex(HEAT(at), keep_alpha=True), most * at**2) for at in np.linspace(0, 1, 5).tolist()
            ],
            "credits": backdrop.credits,
        }

    def _games(self, found: list[Finding]) -> dict[str, Any]:
        look, sides = self._look, self._scenario.sides
        rows: list[list[Any]] = [
            [
                self.study.row(job),
                job.case,
                job.seed,
                result.winner or "",
                with_subjects(result.reason, (side.name for side in sides.values())),
                result.time,
                *(getattr(result, measure)[side] for measure in MEASURES for side in sides),
            ]
            for job, result in sorted(self.study.results.copy().items())
            if look["case"] in (None, job.case) and look["winner"] in (None, result.winner or "")
        ]
        if look["sort"] is not None:
            # Winners sort by the names on show.
            names = {key: side.name for key, side in sides.items()} if look["sort"] == _WINNER else {}
            rows.sort(
                key=lambda row: names.get(row[look["sort"]], row[look["sort"]]), reverse=look["falling"]
            )
        first = min(max(0, look["page"]), max(0, len(rows) - 1) // PAGE_ROWS) * PAGE_ROWS
        rows_shown = rows[first : first + PAGE_ROWS]
        page = [[*row[:5], self._clock(row[5]), *row[6:]] for row in rows_shown]
        values = [_own_values(self.study.cases[case], seed) for _, case, seed, *_ in rows_shown]
        return {"rows": page, "values": values, "first": first, "count": len(rows), "pageRows": PAGE_ROWS}


def _own_values(case: Case, seed: int) -> str:
    """Where every game has its own, they are what sets it apart."""
    if not isinstance(case, SampledCase):
        return ""
    values = case.values(seed).items()
    return " · ".join(described(case.scenario, case.ranges, name, [value]) for name, value in values)


def win_rows(found: list[Finding]) -> list[dict[str, Any]]:
    return [
        {
            "label": each.case.label,
            "games": len(each.results),
            "rates": [list(each.rate(side)) for side in each.sides],
            "drawn": list(each.rate(None)) if any(other.wins(None) for other in found) else None,
            "luck": each.luck(),
            "verdict": each.verdict(found[0]),
            "clear": any(difference.wins.clear for difference in each.against(found[0])),
            "endings": report.ending_lines(each),
        }
        for each in found
        if each.results
    ]


def side_rows(scenario: Scenario) -> list[dict[str, str]]:
    return [{"id": key, "name": side.name, "colour": side.colour} for key, side in scenario.sides.items()]
