"""A study's findings in words, for a terminal, and with charts, for a notebook or a page."""

from __future__ import annotations

import base64
from collections import Counter
from html import escape
from statistics import fmean
from typing import Any

from lab.base.words import as_subject, capital, possessive, with_subjects
from lab.study import record_table
from lab.study.chances import along_the_game, turning_point
from lab.study.effects import METHOD, conclusion, effects, response_called, worth_showing
from lab.study.findings import Finding
from lab.study.record import compare, conclusions
from lab.study.sampling import SampledCase
from lab.study.standings import Standings

_MOST_CASES_DRAWN = 24
_MOST_ENDINGS = 4
_STYLE = """<style>
.sl-report { box-sizing: border-box; max-width: 950px; padding: 16px 18px; border: 1px solid #d6ccb4;
  border-radius: 5px; background: #fbf8ef; color: #2f2a24; font: 13px/1.45 system-ui, sans-serif; }
div.sl-report > h3 { margin: 0; color: inherit; font: 700 19px Palatino, Georgia, serif; }
div.sl-report > h4 { margin: 8px 0 0; color: inherit; font: 15px/1.4 Palatino, Georgia, serif; }
div.sl-report > p { margin: 2px 0 8px; color: #6f6556; }
div.sl-report > p.sl-mishap { padding: 3px 8px; background: #ffe9a8; color: inherit; }
div.sl-report > img { display: block; width: 100%; margin: 10px 0; }
.sl-report > section { display: grid; grid-template-columns: 190px 1fr; gap: 14px; padding: 6px 0;
  border-top: 1px solid #e6dec9; overflow-wrap: anywhere; }
.sl-report small { display: block; color: #6f6556; font-size: 12px; }
</style>"""


def extent(study: Standings) -> str:
    done, seeds = len(study.results), study.seeds
    count = f"{done:,}" if study.complete else f"{done:,} of {study.total:,}"
    each = f" in each of {len(study.cases)} cases" * (len(study.cases) > 1)
    words = f"{count} game{'s' * (study.total != 1)}, on seeds {seeds[0]} to {seeds[-1]}{each}"
    return words + f". {precision_note(study)}" * bool(precision_note(study))


def precision_note(study: Standings) -> str:
    if study.precision is None or not study.complete:
        return ""
    aim = f"a precision of {study.precision * 100:g} point{'s' * (study.precision != 0.01)}"
    return f"It stopped at {aim}" if study.precise else f"That was too few for {aim}"


def is_ranked(study: Standings) -> bool:
    """With one thing varied, the cases say it all."""
    return isinstance(study.cases[0], SampledCase) or len(study.varied) > 1


def ending_lines(each: Finding) -> list[str]:
    names = [side.name for side in each.sides.values()]
    endings = [(winner, with_subjects(reason, names), count) for winner, reason, count in each.endings()]
    lines = [
        f"{count} × {f'{capital(as_subject(each.sides[winner].name))} won' if winner else 'Drawn'}: {reason}"
        for winner, reason, count in endings[:_MOST_ENDINGS]
    ]
    rest = sum(count for *_, count in endings[_MOST_ENDINGS:])
    return lines + [f"{rest} × other endings"] * bool(rest) + _verdict_lines(each) + each.measure_lines()


def _verdict_lines(each: Finding) -> list[str]:
    counts = Counter((result.winner, result.verdict) for result in each.results.values() if result.verdict)
    won = {
        record.name: [f"{n} {verdict}" for (winner, verdict), n in sorted(counts.items()) if winner == side]
        for side, record in each.sides.items()
    }
    return [
        f"{capital(possessive(name))} victories: {', '.join(kinds)}" for name, kinds in won.items() if kinds
    ]


def _verdict(each: Finding, first: Finding) -> str:
    return f"{each.luck()} {each.verdict(first)}".lstrip()


def plain(study: Standings) -> str:
    lines, found = [f"{study.name}: {extent(study)}."], study.findings()
    if moments := along_the_game(study):
        for each in moments:
            rates = (f"{record.name} {each.rate(side).value:.0%}" for side, record in each.sides.items())
            lines.append(f"  {each.case.title}: {', '.join(rates)}")
        return "\n".join([*lines, turning_point(moments)])
    if is_ranked(study):
        response = response_called(study, None)
        ranked = worth_showing(effects(study, response))
        lines += ["", conclusion(ranked, response)]
        for effect in ranked:
            lines.append("  {:>4} ({} to {})  ".format(*map(response.spoken, effect.change)) + effect.label)
    for each in (each for each in found if each.results):
        lines += ["", each.case.label, f"  {_verdict(each, found[0])}"]
        width = max(len(record.name) for record in each.sides.values())
        for side, record in each.sides.items():
            rate, low, high = each.rate(side)
            score, losses = (fmean(each.values(measure, side)) for measure in ("score", "losses"))
            lines.append(
                f"  {record.name:{width}}  wins {rate:4.0%} (95%: {low:.0%} to {high:.0%}), "
                f"mean score {score:.1f}, mean losses {losses:.1f}"
            )
        lines += [f"    {line}" for line in ending_lines(each)]
        if rows := compare(each):
            lines += [f"  {line}" for line in conclusions(rows)]
    return "\n".join(lines)


def summary(study: Standings) -> str:
    from lab.study.charts import chances

    parts = [f'<p class="sl-mishap">{escape(line)}</p>' for line in study.mishaps()]
    if moments := along_the_game(study):
        parts += [f"<p>{escape(extent(study))}.</p>", f"<h4>{escape(turning_point(moments))}</h4>"]
        parts.append(_image("The chance of winning", chances(moments)))
    else:
        parts += _case_by_case(study)
    # The last two classes keep Jupyter from setting what lies between dollar signs as mathematics.
    opening = f'{_STYLE}{record_table.STYLE}<div class="sl-report tex2jax_ignore mathjax_ignore">'
    return f"{opening}<h3>{escape(study.name)}</h3>{''.join(parts)}</div>"


def _image(title: str, chart: Any) -> str:
    return f'<img alt="{title}" src="data:image/png;base64,{base64.b64encode(chart.png()).decode()}">'


def _case_by_case(study: Standings) -> list[str]:
    from lab.study.charts import distributions, ranking, wins
    from lab.study.heat import heat_map

    found = study.findings()
    shown = [each for each in found if each.results]
    against = f". Changes are from “{found[0].case.label}”, seed for seed" * (len(found) > 1)
    drawn = f". The charts show the first {_MOST_CASES_DRAWN}" * (len(shown) > _MOST_CASES_DRAWN)
    parts = [f"<p>{escape(extent(study) + against + drawn)}.</p>"]
    response = response_called(study, None)
    if is_ranked(study) and (ranked := worth_showing(effects(study, response))):
        parts.append(f"<h4>{escape(conclusion(ranked, response))}</h4>")
        parts += [_image("What matters most", ranking(ranked, response)), f"<p>{METHOD}</p>"]
    for each in shown:
        endings = "".join(f"<small>{escape(line)}</small>" for line in ending_lines(each))
        verdict = escape(_verdict(each, found[0]))
        parts.append(f"<section><b>{escape(each.case.label)}</b><div>{verdict}{endings}</div></section>")
    for each in shown[:_MOST_CASES_DRAWN]:
        if rows := compare(each):
            title = "Against the record" + f": {each.case.label}" * (len(found) > 1)
            parts.append(record_table.record_section(title, rows, is_open=each is shown[0]))
    charts = {"Win rates": wins, "Score and losses": distributions, "Where the fighting was": heat_map}
    for title, draw in charts.items() if shown else ():
        parts.append(_image(title, draw(shown[:_MOST_CASES_DRAWN])))
    return parts


def page(study: Standings) -> str:
    head = f'<meta charset="utf-8"><title>{escape(study.name)}: a study</title>'
    return f'<!doctype html><html lang="en">{head}<body style="display: grid; justify-content: center">' + (
        f"{summary(study)}</body></html>"
    )
