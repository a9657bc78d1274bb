"""Setting an environment up. PettingZoo is an extra, so it is imported only then."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from lab.base.errors import BadInputError, unknown, whole_number
from lab.board.hexes import HexLike
from lab.engine.bots import default_bot
from lab.engine.game import Game
from lab.engine.ruleset import Bot
from lab.learning.encoding import Encoding
from lab.scenario.scenario import Scenario

if TYPE_CHECKING:
    from lab.learning.environment import BattleEnv


def make_env(
    scenario: Scenario,
    agents: Iterable[str] | str | None = None,
    *,
    bots: Mapping[str, Bot | str] | None = None,
    every: int | None = None,
    formations: Mapping[str, Iterable[str]] | None = None,
    places: Iterable[HexLike] | None = None,
    render_mode: str | None = None,
) -> "BattleEnv":
    """A PettingZoo `ParallelEnv`. `agents` are sides: by default, all that `bots` does not name.

    The default bot plays a side that is left over. Agents choose once in `every` steps, by default as often
    as bots do. They direct their `formations`, by default the highest, to any of `places`.
    """
    try:
        from lab.learning.environment import BattleEnv
    except ImportError:
        raise BadInputError("An environment needs PettingZoo: pip install pettingzoo.") from None
    if not isinstance(bots, Mapping | None) or not isinstance(formations, Mapping | None):
        raise BadInputError("bots and formations are each a dict, by side.")
    bots, formations = dict(bots or {}), formations or {}
    game = Game(scenario, 0, bots)
    rules, free = type(game.rules), [side for side in scenario.sides if side not in bots]
    if rules.carry_out is None:
        raise BadInputError("An agent acts by directives, and these rules have no carry_out to follow them.")
    sides = free if agents is None else [agents] if isinstance(agents, str) else list(agents)
    for side in (*sides, *formations):
        if side not in free:
            raise unknown("side without a bot called", side, free)
    if not sides:
        raise BadInputError("Leave at least one side to an agent.")
    every = rules.bot_interval if every is None else whole_number(every, "every")
    if every < 1 or every % rules.bot_interval:
        raise BadInputError(
            f"every is {rules.bot_interval} or a multiple of it: bots choose only that often."
        )
    places = None if places is None else list(places)
    encodings = {side: Encoding(game.scenario, side, formations.get(side), places) for side in sides}
    bots |= {side: default_bot(rules) for side in free if side not in sides}
    return BattleEnv(game, bots, encodings, every, render_mode)
