"""Dice without a stream: a roll depends only on what it is for, so an unseen roll shifts no other."""

from hashlib import blake2b


class Dice:
    def __init__(self, seed: int) -> None:
        self._seed = seed

    def roll(self, faces: int, time: int, rule: str, *units: str, draw: int = 0) -> int:
        """From 1 to `faces`, the same in every process."""
        return int.from_bytes(self._hash(time, rule, units, str(draw)).digest()) % faces + 1

    def rolls(self, count: int, faces: int, time: int, rule: str, *units: str) -> list[int]:
        """The first so many draws of one `roll`."""
        start, rolls = self._hash(time, rule, units), []
        for draw in range(count):
            (whole := start.copy()).update(b"%d" % draw)
            rolls.append(int.from_bytes(whole.digest()) % faces + 1)
        return rolls

    def _hash(self, time: int, rule: str, units: tuple[str, ...], draw: str = "") -> blake2b:
        key = "\x1f".join([str(self._seed), str(time), rule, *units, draw])
        return blake2b(key.encode(errors="replace"), digest_size=8)

    def lot(self, time: int, rule: str, unit: str) -> int:
        """A unit's place in a drawing of lots, from a die large enough that ties hardly occur."""
        return self.roll(2**32, time, rule, unit)
