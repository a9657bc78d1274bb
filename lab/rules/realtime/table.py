"""M12 and M13: odds and the combat tables."""

from fractions import Fraction

COLUMNS = {
    "1:3": Fraction(1, 3),
    "1:2": Fraction(1, 2),
    **{f"{odds}:1": Fraction(odds) for odds in range(1, 7)},
}
RESULTS = {
    "AE": "the weakest attacker is lost and the rest retreat",
    "AR": "the attackers retreat",
    "ST": "the front holds",
    "DR": "the defenders retreat",
    "EX": "the defenders and the weakest attacker are lost",
    "DE": "the defenders are lost",
}

# A row for each face of the die.
_ROWS = {
    "d12": """
        AE AE AR AR AR ST ST ST
        AE AR AR AR ST ST ST DR
        AE AR AR ST ST ST DR DR
        AR AR AR ST ST DR DR DR
        AR AR ST ST ST DR DR DR
        AR AR ST ST DR DR DR DE
        AR AR ST ST DR DR EX DE
        AR ST ST DR DR DR DE DE
        AR ST ST DR DR EX DE DE
        ST ST ST DR DR DE DE DE
        ST ST DR DR EX DE DE DE
        ST DR DR DE DE DE DE DE
    """,
    "d6": """
        AR AR AR AR AR DR DR DR
        AR AR AR AR DR DR DR DE
        AR AR AR DR DR DR EX DE
        AR AR DR DR DR EX DE DE
        AR DR DR DR DR DE DE DE
        DR DR DR DR DR DE DE DE
    """,
}
TABLES = {
    name: dict(
        zip(COLUMNS, zip(*(row.split() for row in rows.strip().splitlines()), strict=True), strict=True)
    )
    for name, rows in _ROWS.items()
}


def column_for(attack: Fraction, defence: Fraction) -> str:
    """The highest column that the attack reaches, which rounds in the defender's favour."""
    reached = [name for name, odds in COLUMNS.items() if attack >= odds * defence]
    return reached[-1] if reached else next(iter(COLUMNS))
