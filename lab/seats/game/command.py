"""Commanding the selected formation: giving and cancelling directives, and what the inspector says."""

from collections.abc import Sequence

from lab.base.errors import IllegalOrderError
from lab.draw.directives import DirectivePainter, brief, in_words
from lab.engine.directive_text import reason_text
from lab.engine.directives import followers
from lab.engine.orders import CANCEL, REJOIN, Order
from lab.engine.state import Piece
from lab.engine.view import View
from lab.scenario.directives import Directive
from lab.seats import forms
from lab.seats.addressee import Addressee, addressee_of
from lab.seats.directive_tool import events_for, times_after
from lab.seats.forms import Data
from lab.seats.game.cursor import Cursor
from lab.seats.game.selection import Selection
from lab.seats.messages import directives as m
from lab.seats.notice import Notice

_MOST_LISTED = 8


class Command:
    def __init__(self, cursor: Cursor, selection: Selection, say: Notice) -> None:
        self._cursor, self._selection, self._say = cursor, selection, say
        self._tool = selection.directive_tool
        self._duties_kept: tuple[object, dict[str, str]] = (None, {})

    def _own(self, view: View) -> list[Piece]:
        """Tokens, such as trenches, are in no chain of command."""
        units = self._selection.units(view) if type(view.rules).carry_out else []
        return [unit for unit in units if view.commands(unit) and unit.id in view.known.units]

    def _selected(self, view: View) -> Addressee | None:
        units = self._own(view)
        who = addressee_of(view.rules.setting.chain, view.pieces, units, self._selection.formation)
        return None if who and len(who.units) == 1 else who

    def _addressee(self, view: View) -> Addressee | None:
        """The selection, if this seat may give it a directive now."""
        who = self._selected(view)
        return who if who and self._may_direct(view, who.side, who.formation) else None

    def _may_direct(self, view: View, side: str, formation: str) -> bool:
        above = view.rules.setting.chain.upward(side, formation)
        return (
            self._selection.can_order(view)
            and view.side in (None, side)
            and self._selection.only in (None, *above)
        )

    def _refusal(self, view: View) -> IllegalOrderError:
        only, reason = self._selection.only, self._selection.why_no_orders(view)
        return IllegalOrderError(
            reason or (f"You command only {only}." if only else "Select one of your formations first.")
        )

    def act(self, view: View, message: m.DirectiveMessage | m.Rejoin) -> None:
        tool, who = self._tool, self._addressee(view)
        match message:
            case m.CancelDirective(id=key):
                self._cancel(view, key)
            case m.Rejoin():
                self._rejoin(view)
            case m.DrawDirective(do="sketch", cells=cells):
                tool.sketch = cells
            case _ if who is None:
                raise self._refusal(view)
            case m.ChooseDirective(kind=kind):
                self._selection.put_down_order()
                tool.choose(kind)
            case m.SetDirectiveOption(name=name):
                earlier = [key for key, _ in self._earlier(view, who)]
                times, events = times_after(view.rules, view.time), events_for(view.rules, who.side)
                tool.set_option(name, forms.entered(message), times, earlier, events)
            case m.PickConditionHex():
                tool.picking = True
            case m.DrawDirective(cells=cells) if cells and tool.picking:
                tool.pick(view.board.grid.hex(cells[-1]))
            case m.DrawDirective(cells=cells) if cells and tool.kind:
                self._give(tool.directive(who, view.board.grid, cells, DirectivePainter.of(view)))

    def _give(self, drawn: Directive) -> None:
        given = self._selection.sender.direct(drawn)
        # Or a stray click would send its units elsewhere, and so override what was just drawn.
        self._selection.select([])
        if given is None:
            return
        members = DirectivePainter.of(self._selection.sender.view(given.side)).members(given)
        taken_back = self._selection.take_back(members)
        view = self._selection.sender.view(given.side)
        words = in_words(view.rules, given, members) if given.began is None else view.describe(given)
        self._say(words + taken_back)

    def _cancel(self, view: View, key: str) -> None:
        directive = view.known.directives.get(key)
        if directive is None:
            raise IllegalOrderError("There is no such directive, or it has been replaced.")
        if not self._may_direct(view, directive.side, directive.formation):
            raise self._refusal(view)
        if reason := self._why_not_his(view, directive):
            raise IllegalOrderError(reason)
        self._order(Order("", CANCEL, side=directive.side, id=key))
        taken_back = self._selection.take_back(DirectivePainter.of(view).members(directive))
        keeps = " Its units keep their last orders." * (directive.began is not None)
        self._say(f"Cancelled: {brief(view.rules, directive)}.{keeps}{taken_back}")

    def _why_not_his(self, view: View, directive: Directive) -> str:
        """In a class, the troops that follow it may all have another commander."""
        reasons = [
            self._selection.sender.why_not_his(u) for u in DirectivePainter.of(view).members(directive)
        ]
        return reasons[0] if reasons and all(reasons) else ""

    def _rejoin(self, view: View) -> None:
        units = self._detached(view, self._selection.commanded(view))
        if not units:
            raise IllegalOrderError(
                self._selection.why_no_orders(view) or "None of these has orders of its own."
            )
        self._order(Order("", REJOIN, side=units[0].side, units=[unit.id for unit in units]))
        who = units[0].name if len(units) == 1 else f"{len(units)} units"
        self._say(f"{who} will follow the formation's directive again.")

    def _order(self, order: Order) -> None:
        for refusal in self._selection.sender.give([order]).values():
            raise refusal

    def _detached(self, view: View, units: Sequence[Piece]) -> list[Piece]:
        under = followers(view.rules.setting.chain, units, view.directives)
        return [u for key, each in under.items() for u in each if u.id in view.known.directives[key].detached]

    def _earlier(self, view: View, who: Addressee) -> list[tuple[str, str]]:
        """What a new directive could follow: the one that the formation is under, and its own that wait."""
        return [
            (each.id, brief(view.rules, each))
            for each in self._concerning(view, who)
            if not each.units or who.units
        ]

    def _concerning(self, view: View, who: Addressee | None) -> list[Directive]:
        """Those that the selected units are under, then those that wait for them."""
        chain, units = view.rules.setting.chain, self._own(view)
        under = followers(chain, units, view.directives)
        names = {(unit.side, name) for unit in units for name in chain.of(unit)}
        found = [each for each in view.directives if under.get(each.id)]
        found.sort(key=lambda each: -len(under[each.id]))
        ids = {unit.id for unit in units}
        waiting = (d for d in view.directives if d.began is None and (d.side, d.formation) in names)
        return found + [each for each in waiting if not each.units or not ids.isdisjoint(each.units)]

    def _duties(self, view: View, side: str) -> dict[str, str]:
        """Worked out only as often as the formations think, since it costs as much."""
        carry_out, game = type(view.rules).carry_out, self._cursor.shown
        if not carry_out or not view.directives or view.outcome or view.known.phase:
            return {}
        inputs = side, game.history.moments, view.time // view.rules.bot_interval, view.directives
        if self._duties_kept[0] != inputs:
            self._duties_kept = inputs, carry_out(view if view.side else game.view(side)).duties
        return self._duties_kept[1]

    def parts(self, view: View) -> Data:
        """The frame's `tool` and `sketch`."""
        who, tool = self._addressee(view), self._tool
        if not (who and tool.in_hand):
            return {"tool": None, "sketch": []}
        return {
            "tool": tool.gesture(who),
            "sketch": tool.preview(who, view.board.grid, DirectivePainter.of(view)),
        }

    def with_directives(self, view: View, panel: Data | None) -> Data | None:
        """The inspector's panel, with the selection's directives and duties."""
        units, who = self._own(view), self._selected(view)
        if panel is None or not units:
            return panel
        duties, detached = self._duties(view, units[0].side), self._detached(view, units)
        duties = duties | {unit.id: "its own orders" for unit in detached}
        controls = self._controls(view, detached)
        panel = panel | {"form": [forms.section("Directive" * bool(who), *controls)] if controls else []}
        if who and not who.units and who.formation and len(units) > 1:
            panel["title"] = who.formation
        if len(self._selection.units(view)) > 1:
            rows = zip(self._selection.units(view), panel["facts"], strict=False)
            panel["facts"] = [
                (name, _sentence(duties.get(unit.id, "")) or fact) for unit, (name, fact) in rows
            ]
        elif units[0].id in duties:
            panel["facts"] = [("Duty", _sentence(duties[units[0].id])), *panel["facts"]]
        if self._tool.in_hand:
            panel["buttons"] = []
        elif self._addressee(view):
            panel["ordersTitle"] = "Or order its units" if len(units) > 1 else "Or order the unit"
        return panel

    def _controls(self, view: View, detached: Sequence[Piece]) -> list[Data]:
        who, tool, items = self._addressee(view), self._tool, []
        if who:
            items.append(tool.buttons(who.side))
        if who and tool.in_hand:
            times, events = times_after(view.rules, view.time), events_for(view.rules, who.side)
            return items + tool.fields(view.rules, times, self._earlier(view, who), events)
        if held := [unit for unit in self._own(view) if unit.id in view.known.held_units]:
            items.append(forms.entry(view.why_held(held[0]), warns=True))
        items += [self._entry(view, each) for each in self._concerning(view, who)[:_MOST_LISTED]]
        if detached:
            one = f"Orders given to {detached[0].name} override"
            many = f"{len(detached)} units have orders of their own, which override"
            may = self._detached(view, self._selection.commanded(view))
            action = forms.button("Rejoin", {"do": "rejoin"}, title="Follow the directive again")
            items.append(
                forms.entry(
                    f"{many if detached[1:] else one} the directive.",
                    action=action if may else None,
                    warns=True,
                )
            )
        return items + self._links(view)

    def _entry(self, view: View, directive: Directive) -> Data:
        who = self._selected(view)
        own = who is not None and (who.formation, who.units) == (
            directive.formation,
            tuple(sorted(directive.units)),
        )
        name = "" if own else f"{Addressee(directive.side, directive.formation, directive.units).name}: "
        press = {"cautious": ", with caution", "all_out": ", at all costs"}.get(directive.press, "")
        # To cancel an army's directive, select the army.
        above = view.rules.setting.chain.upward(directive.side, directive.formation)
        may = (
            who is not None
            and who.formation in above
            and self._may_direct(view, directive.side, directive.formation)
            and not self._why_not_his(view, directive)
        )
        cancel = forms.button(
            "Call off", {"do": "cancel_directive", "id": directive.id}, title="Cancel this directive"
        )
        return forms.entry(
            f"{name}{brief(view.rules, directive)}{press}",
            reason_text(view.rules.setting, directive),
            action=cancel if may else None,
        )

    def _links(self, view: View) -> list[Data]:
        """Up the chain of command, from a counter that was clicked."""
        chain, units, who = view.rules.setting.chain, self._own(view), self._selected(view)
        if self._selection.formation is not None or (who is None and len(units) > 1):
            return []
        side = units[0].side
        names = chain.upward(side, who.formation)[not who.units :] if who else chain.of(units[0])

        def link(name: str) -> Data:
            ids = [unit.id for unit in chain.members(view.pieces, side, name)]
            return forms.button(
                f"↑ {name}", {"do": "select", "units": ids, "formation": name}, title=f"Select {name}"
            )

        return [forms.buttons(*map(link, filter(None, names)))] if any(names) else []


def _sentence(words: str) -> str:
    return f"{words[:1].upper()}{words[1:]}"
