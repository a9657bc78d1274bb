"""Cavalry that serves with infantry covers its open flank."""

from lab.command.lines import cell_at, heading, point
from lab.rules.realtime.bot.formation.field import Field
from lab.rules.realtime.bot.formation.group import Group
from lab.rules.realtime.bot.formation.hold import best_post

_OUT, _NEIGHBOURS = 3, 5


def guard_flanks(field: Field, group: Group) -> None:
    riders = field.free(group.riders)
    if not riders or not group.posts:
        return
    grid, own = field.grid, {unit.at for unit in group.troops}
    first, last = point(grid, group.posts[0]), point(grid, group.posts[-1])
    outward = heading(last, first) if first != last else group.facing * 1j

    def shelter(flank: tuple[complex, complex]) -> tuple[int, int]:
        """Friendly infantry beyond it, and then how far the cavalry has to go."""
        beyond = cell_at(grid, flank[0] + flank[1] * _NEIGHBOURS)
        away = sum(field.distance(unit.at, beyond) for unit in riders)
        return len((field.infantry_cells & field.within[beyond, _NEIGHBOURS]) - own), away

    end, outward = min((first, outward), (last, -outward), key=shelter)
    for i, unit in enumerate(riders):
        post = cell_at(grid, end + outward * _OUT * (i + 1))
        field.send(unit, best_post(field, unit, post, wary=True), "on the open flank")
