"""PettingZoo's parallel environment, on a `Game`."""

from collections.abc import Callable, Mapping
from io import BytesIO
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray
from pettingzoo import ParallelEnv

from lab.base.errors import BadInputError, unknown, whole_number
from lab.engine.game import Game
from lab.engine.ruleset import Bot
from lab.learning.encoding import FORMATION_COLUMNS, Encoding, Observation
from lab.learning.policy_bot import PolicyBot


class BattleEnv(ParallelEnv):  # type: ignore[misc]
    """What `lab.make_env` gives. `game` is the episode's game, which can be shown and saved."""

    metadata: dict[str, Any] = {"name": "scenario_lab_v1", "render_modes": ["rgb_array"]}  # noqa: RUF012

    def __init__(
        self,
        game: Game,
        bots: Mapping[str, Bot | str],
        encodings: dict[str, Encoding],
        every: int,
        render_mode: str | None,
    ) -> None:
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise unknown("render_mode", render_mode, self.metadata["render_modes"])
        self.game, self.encodings, self.every, self.render_mode = game, encodings, every, render_mode
        self.possible_agents = list(encodings)
        self.agents: list[str] = []
        self._bots, self._seeds = bots, np.random.default_rng()
        self.observation_spaces = {side: self._observation_space(each) for side, each in encodings.items()}
        self.action_spaces = {
            side: spaces.MultiDiscrete([len(each.choices)] * len(each.formations))
            for side, each in encodings.items()
        }

    def _observation_space(self, encoding: Encoding) -> spaces.Dict:
        board, count = self.game.scenario.board, len(encoding.formations)
        return spaces.Dict(
            {
                "map": spaces.Box(0, np.inf, (len(encoding.planes), board.cols, board.rows)),
                "formations": spaces.Box(0, np.inf, (count, len(FORMATION_COLUMNS))),
                "time": spaces.Box(0, 1, (1,)),
                "action_mask": spaces.Tuple(spaces.MultiBinary(len(encoding.choices)) for _ in range(count)),
            }
        )

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.MultiDiscrete:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], dict[str, dict[str, Any]]]:
        """`seed` is the game's, and also settles the seeds of the episodes that follow without one."""
        if seed is None:
            seed = int(self._seeds.integers(2**31))
        else:
            self._seeds = np.random.default_rng(abs(whole_number(seed, "The seed")))
        self.game, self.agents = Game(self.game.scenario, seed, self._bots), list(self.possible_agents)
        return self._observations(), {side: {} for side in self.agents}

    def step(
        self, actions: Mapping[str, ArrayLike]
    ) -> tuple[
        dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], dict[str, dict[str, Any]]
    ]:
        """An agent without an action carries on. The end brings 1 to the winner and -1 to the loser."""
        game, agents = self.game, self.agents
        if not agents:
            raise BadInputError("No episode is under way. Call reset().")
        for side in actions.keys() - agents:
            raise unknown("agent", side, agents)
        # Both choose before either's orders are given, and a bad action leaves the game as it was.
        chosen = [self.encodings[side].orders(game.view(side), actions[side]) for side in sorted(actions)]
        for orders in chosen:
            game.give(orders)
        game.step(self.every)
        observations, winner = self._observations(), game.outcome.winner if game.outcome else None
        self.agents = [] if game.outcome else agents
        return (
            observations,
            {side: 0.0 if winner is None else 1.0 if side == winner else -1.0 for side in agents},
            # The time limit is a rule of victory, so it too is a true end.
            dict.fromkeys(agents, game.outcome is not None),
            dict.fromkeys(agents, False),
            {side: {} for side in agents},
        )

    def _observations(self) -> dict[str, Observation]:
        return {side: self.encodings[side].observe(self.game.view(side)) for side in self.agents}

    def render(self) -> NDArray[np.uint8] | None:
        """The umpire's map."""
        if self.render_mode is None:
            return None
        from PIL import Image

        return np.asarray(Image.open(BytesIO(self.game._repr_png_())).convert("RGB"))

    def bot(self, policy: Callable[[Observation], ArrayLike]) -> Bot:
        """A bot for `lab.Game` or a study, from a function that turns an observation into an action."""
        return PolicyBot(policy, self.encodings, self.every)
