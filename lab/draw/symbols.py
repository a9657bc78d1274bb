"""APP-6 symbols for counters."""

import re
from functools import cache

from lab.draw.styles import INK
from lab.formats.orbat_mapper.symbol_codes import FRIEND, write_code

# APP-6 has no unit symbol for these, so they are drawn in the same frame.
_EARTHWORKS = {"trench": "M40 120h30V80h30v40h30V80h30", "tank_trench": "M40 75h25v50h70V75h25"}
_LETTERS = re.compile(r"[^\W_]{1,3}")
_FRIENDLY_FILL = "rgb(128,224,255)"


@cache
def symbol(kind: str, size: str) -> str:
    """An SVG in the friendly frame for both sides, as on a printed counter, where the card shows the side.

    `kind` is what `Setting.symbol_of` gives: the name of a symbol, or a designer's own letters.
    """
    from milsymbol import Symbol  # Its tables take a second to load.

    letters = "HQ" if kind == "hq" else kind if _LETTERS.fullmatch(kind) else ""
    code = write_code(FRIEND, size, kind)
    if letters:
        code = code[:10].ljust(20, "0")
    drawing = re.sub(r"</?svg[^>]*>", "", Symbol(code).as_svg()).replace(_FRIENDLY_FILL, "#fffaf0")
    # Heavier lines survive a 24-pixel counter. The size marks lie on the card, so they are white.
    drawing = re.sub(r'stroke-width="\d+"', 'stroke-width="8"', drawing)
    drawing = re.sub(r"<g transform.*</g>", lambda marks: marks[0].replace('"black"', '"#fff"'), drawing)
    if letters:
        height = 72 if len(letters) < 3 else 54
        font = f'font-size="{height}" font-family="Arial" font-weight="700" fill="black"'
        drawing += f'<text x="100" y="{100 + 0.36 * height:.0f}" text-anchor="middle" {font}>{letters}</text>'
    if kind in _EARTHWORKS:
        drawing += f'<path d="{_EARTHWORKS[kind]}" fill="none" stroke="black" stroke-width="12"/>'
    drawing = drawing.replace('"black"', f'"{INK}"')
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="15 6 170 154">{drawing}</svg>'
