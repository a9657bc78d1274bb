"""A learnt policy in a bot's seat."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from numpy.typing import ArrayLike

from lab.base.errors import BadInputError
from lab.engine.orders import Order
from lab.engine.view import View
from lab.learning.encoding import Encoding, Observation


@dataclass(frozen=True, eq=False)
class PolicyBot:
    """It sees what the agent saw, and chooses as often."""

    policy: Callable[[Observation], ArrayLike]
    encodings: Mapping[str, Encoding]
    every: int

    def __call__(self, view: View) -> list[Order]:
        if view.side is None or view.side not in self.encodings:
            raise BadInputError(f"This policy plays {' or '.join(self.encodings)}, and not {view.side}.")
        if (view.time - view.rules.setting.start_time) % self.every:
            return []
        encoding = self.encodings[view.side]
        return encoding.orders(view, self.policy(encoding.observe(view)))
