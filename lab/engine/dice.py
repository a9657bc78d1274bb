"""Dice without a stream: a roll depends only on what it is for, so an unseen roll shifts no other."""

from hashlib import blake2b


class Dice:
    def __init__(self, seed: int) -> None:
        self._seed = seed

    def roll(self, faces: int, time: int, rule: str, *units: str, draw: int = 0) -> int:
        """From 1 to `faces`, the same in every process."""
        key = "\x1f".join([str(self._seed), str(time), rule, *units, str(draw)])
        return int.from_bytes(blake2b(key.encode(errors="replace"), digest_size=8).digest()) % faces + 1

    def lot(self, time: int, rule: str, unit: str) -> int:
        """A unit's place in a drawing of lots, from a die large enough that ties hardly occur."""
        return self.roll(2**32, time, rule, unit)
