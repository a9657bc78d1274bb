"""A study as DataFrames and as CSV."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import fields
from typing import TYPE_CHECKING, Any

from lab.base.errors import BadInputError
from lab.study import intervals
from lab.study.effects import effects, response_called
from lab.study.findings import MEASURES
from lab.study.record import Comparison, compare
from lab.study.result import Job
from lab.study.sides import renamed
from lab.study.standings import Standings

if TYPE_CHECKING:
    from pandas import DataFrame


# What a spreadsheet would run as a formula, or read as a number or a date: "=1+1", "007", "1-2".
_NOT_TEXT = re.compile(r"\s*[=+\-@]|[\t\r]|[\d\s.,:/%eE+\-]*\d[\d\s.,:/%eE+\-]*$")


def _frame(
    study: Standings, rows: Iterable[dict[str, Any]], columns: Sequence[str], index: Any = None
) -> DataFrame:
    """With an `index` the rows are games, which in a sampled study have values of their own."""
    import pandas as pd

    varied = study.cases[0].varied if index is None else study.varied
    return pd.DataFrame(list(rows), index=index, columns=[*varied, *columns])


def _game_columns(study: Standings) -> list[str]:
    by_side = [f"{measure}_{side}" for measure in MEASURES for side in study.plan.sides]
    judged = any(result.verdict for result in study.results.copy().values())
    return ["seed", "winner", *["verdict"] * judged, "reason", "time", *by_side, *study.plan.measures]


def _named(study: Standings, job: Job) -> dict[str, Any]:
    return {**study.cases[job.case].values(job.seed), "seed": job.seed}


def _game_rows(study: Standings) -> dict[int, dict[str, Any]]:
    return {
        study.row(job): {
            **_named(study, job),
            "winner": result.winner,
            "verdict": result.verdict,
            "reason": result.reason,
            "time": result.time,
            **{f"{m}_{side}": value for m in MEASURES for side, value in getattr(result, m).items()},
            **result.measures,
        }
        for job, result in sorted(study.results.copy().items())
    }


def _failure_rows(study: Standings) -> dict[int, dict[str, Any]]:
    return {
        study.row(job): {**_named(study, job), "error": failure.error, "traceback": failure.traceback}
        for job, failure in sorted(study.failed.copy().items())
    }


def games(study: Standings) -> DataFrame:
    rows = _game_rows(study)
    return _frame(study, rows.values(), _game_columns(study), list(rows))


def failures(study: Standings) -> DataFrame:
    rows = _failure_rows(study)
    return _frame(study, rows.values(), ["seed", "error", "traceback"], list(rows))


def points(study: Standings) -> DataFrame:
    import pandas as pd

    rows = {
        study.row(job): {
            (source, side): n for source, row in result.points.items() for side, n in row.items()
        }
        for job, result in sorted(study.results.copy().items())
    }
    keys = list(dict.fromkeys(key for row in rows.values() for key in row))
    columns = pd.MultiIndex.from_tuples(keys, names=["source", "side"])
    values = [[row.get(key, 0) for key in keys] for row in rows.values()]
    return pd.DataFrame(values, index=list(rows), columns=columns)


def win_rates(study: Standings) -> DataFrame:
    columns = ["side", "games", "wins", "draws", "rate", "low", "high"]
    rows = (
        {
            **each.case.varied,
            **dict(
                zip(
                    columns,
                    (side, len(each.results), each.wins(side), each.wins(None), *each.rate(side)),
                    strict=True,
                )
            ),
        }
        for each in study.findings()
        if each.results
        for side in each.sides
    )
    return _frame(study, rows, columns)


def differences(study: Standings) -> DataFrame:
    first, *others = study.findings()
    columns = ["side", "measure", "pairs", "difference", "low", "high", "clear"]
    rows = (
        {**each.case.varied, **dict(zip(columns, (side, measure, pairs, *change, change.clear), strict=True))}
        for each in others
        for side, pairs, *changes in each.against(first)
        for measure, change in zip(("win rate", *MEASURES), changes, strict=True)
    )
    return _frame(study, rows, columns)


def means(study: Standings) -> DataFrame:
    rows = (
        {**each.case.varied, "measure": name, "games": len(values), "mean": mean, "low": low, "high": high}
        for each in study.findings()
        for name in study.plan.measures
        if (values := list(each.measured(name).values()))
        for mean, low, high in [intervals.mean(values)]
    )
    return _frame(study, rows, ["measure", "games", "mean", "low", "high"])


def ranking(study: Standings, measure: str | None) -> DataFrame:
    import pandas as pd

    found = effects(study, response_called(study, measure))
    rows = [(*each[:-1], *each.change, each.change.clear) for each in found]
    return pd.DataFrame(rows, columns=["factor", "other", "kind", "label", "effect", "low", "high", "clear"])


def endings(study: Standings) -> DataFrame:
    rows = (
        {**each.case.varied, "winner": winner, "reason": reason, "games": count}
        for each in study.findings()
        for winner, reason, count in each.endings()
    )
    return _frame(study, rows, ["winner", "reason", "games"])


def against_record(study: Standings) -> DataFrame:
    if not any(case.record for case in study.cases):
        raise BadInputError(
            "This study has no record to be held against. Give its scenario one with add_fact, "
            "and study whole games with run_study."
        )
    # What is varied keeps its column, even if it is called "kind" or "note".
    rows = ({**vars(row), **each.case.varied} for each in study.findings() for row in compare(each))
    return _frame(study, rows, [f.name for f in fields(Comparison) if f.name not in study.cases[0].varied])


def fighting(study: Standings) -> DataFrame:
    rows = []
    for each in study.findings():
        board = each.case.scenario.board
        for where, combats in each.fights().items():
            cell, (lon, lat) = board.grid.cell(where), board.lon_lat(where)
            place = {"hex": board.grid.hex(cell), "place": board.describe(cell), "lon": lon, "lat": lat}
            rows.append({**each.case.varied, **place, "combats": combats})
    return _frame(study, rows, ["hex", "place", "lon", "lat", "combats"])


def as_csv(study: Standings, *, ids: bool = True) -> bytes:
    """Sides that were renamed get columns by name: after those by id or, without `ids`, in their place."""
    varied, names, text = study.varied, renamed(study.plan.sides), io.StringIO()
    columns = [*varied, *_game_columns(study), "error"]
    headings = {f"{m}_{side}": f"{m}_{name}" for m in MEASURES for side, name in names.items()}
    rows = _failure_rows(study) | _game_rows(study)
    if names and ids:
        added = {named: key for key, named in headings.items() if named not in columns}
        columns += ["winner_name", *added]
        for row in rows.values():
            row |= {
                "winner_name": names.get(row.get("winner", "")),
                **{n: row.get(k) for n, k in added.items()},
            }
        headings = {}
    elif names:
        for key in varied:
            param, _, side = key.partition(".")
            headings[key] = f"{param}.{names[side]}" if side in names else key
        for number, row in rows.items():
            case = study.cases[number // len(study.seeds)]
            row |= {
                "winner": names.get(row.get("winner", "")),
                **{key: case.shown(key) for key in case.varied},
            }
    writer = csv.writer(text)
    writer.writerow(_as_text(headings.get(column, column)) for column in ("row", *columns))
    for number, row in sorted(rows.items()):
        writer.writerow([number, *(_as_text(row.get(column)) for column in columns)])
    # Excel needs the byte-order mark to read UTF-8.
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _as_text(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and _NOT_TEXT.match(value[:200]) else value
