"""Draw the start page's picture of each shipped battle: python data/scenarios/source/pictures.py"""

import io

from PIL import Image

import lab
from lab.base.shipped import picture_path, shipped_files
from lab.draw import frame
from lab.draw.crop import cropped
from lab.draw.picture import Picture
from lab.draw.sheet import rules_sheet

SIDE_PX, SHARPNESS = 330, 1.25


def thumbnail(scenario: lab.Scenario) -> Image.Image:
    """A square round the forces as they are set up, but for those that are hidden."""
    view = lab.Game(scenario).view()
    sheet = rules_sheet(view.rules)
    board, (left, top, right, bottom) = sheet["box"], cropped("forces", view) or sheet["box"]
    half = (
        min(max(right - left, bottom - top), 0.92 * (board[2] - board[0]), 0.92 * (board[3] - board[1])) / 2
    )
    x, y = (
        min(max(middle, low + half * 1.08), high - half * 1.08)
        for middle, low, high in (((left + right) / 2, *board[::2]), ((top + bottom) / 2, *board[1::2]))
    )
    window = (x - half, y - half, x + half, y + half)
    picture = Picture(view.board.grid, sheet, "", [], window=window, size=(SIDE_PX, SIDE_PX))
    scene = frame.scene(view, [])
    # With no strength a counter adds no formation's name, for which there is no room.
    scene["counters"] = [
        unit | {"strength": 0} for unit in scene["counters"] if "hidden" not in unit["badges"]
    ]
    picture.show(scene | {"activity": []}, "")
    page, box = Image.open(io.BytesIO(picture.render("png", 96 * SHARPNESS))), picture.view.padded(-1)
    left, top, side = (round(n * SHARPNESS) for n in (box.x - box.across, box.y - box.down, 2 * box.across))
    return page.crop((left, top, left + side, top + side)).convert("RGB")


if __name__ == "__main__":
    for name in shipped_files("scenario"):
        if (battle := lab.load_scenario(name)).units:
            thumbnail(battle).save(picture_path(name), quality=62, method=6)
            print(picture_path(name))
