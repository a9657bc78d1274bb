"""A lesson on paper: a page a step, with its map and its question, and the answers at the end."""

import io
from collections.abc import Iterator

from markdown_it import MarkdownIt
from matplotlib.backends.backend_pdf import PdfPages
from PIL import Image

from lab.base.errors import BadInputError
from lab.draw.crop import window_of
from lab.draw.fonts import printable
from lab.draw.painter import exporting
from lab.draw.picture import MARGIN, Picture
from lab.draw.picture_key import keys_of
from lab.draw.slides import slide, slide_sheet, whose_view
from lab.export.print_and_play.flow import Flow
from lab.export.print_and_play.page import FAINT, PAPERS, Page
from lab.lessons.lesson import Lesson

MOST_STEPS = 100
_MAP_PX, _MAP_DPI, _TEXT_MM = (920, 700), 160, 3.5
_MARKDOWN = MarkdownIt("commonmark", {"html": False})


def _plain(markdown: str) -> str:
    """A line a paragraph."""
    return "\n".join(
        "".join(" " if part.type.endswith("break") else part.content for part in block.children or [block])
        for block in _MARKDOWN.parse(markdown)
        if block.content
    )


def step_picture(lesson: Lesson, index: int) -> Picture:
    step, scene = lesson.steps[index], slide(lesson, index)
    grid, sheet = lesson.maps[step.map].board.grid, slide_sheet(lesson, step.map)
    scene["overlays"] = [shape for name in step.overlays for shape in scene["layers"].get(name, ())]
    entries = [entry for each in sheet["overlayTypes"] for entry in each["legend"]]
    legend = keys_of([scene], list(dict([*entries, *sheet["activityLegend"]]).items()))
    window = step.camera and window_of(grid, step.camera)
    picture = Picture(grid, sheet, "", legend, window=window, size=_MAP_PX, key_below=True)
    picture.show(scene, " · ".join(filter(None, [step.date, whose_view(lesson, step)])))
    return picture


def _pages(lesson: Lesson) -> Iterator[Page]:
    size = PAPERS["A4"]
    for number, step in enumerate(lesson.steps, 1):
        flow, picture = Flow(size, {}, f"{number}. {step.title}"), step_picture(lesson, number - 1)
        image = Image.open(io.BytesIO(picture.render("png", _MAP_DPI)))
        px = flow.body.width / _MAP_PX[0]
        left, mm = flow.body.left - MARGIN * px, px * picture.width / image.width
        extent = (left, left + image.width * mm, flow.y + image.height * mm, flow.y)
        flow.page.axes.imshow(image.convert("RGB"), extent=extent, aspect="auto", interpolation="none")
        flow.y += image.height * mm + 3
        yield from flow.paragraph(lesson.argument * (number == 1), _TEXT_MM, style="italic")
        for paragraph in _plain(step.text).splitlines():
            yield from flow.paragraph(paragraph, _TEXT_MM)
        yield from flow.paragraph(
            step.question and f"Question: {_plain(step.question)}", _TEXT_MM, style="italic"
        )
        asides = {
            "Approximate or disputed.": step.uncertain,
            "In the rules.": step.rules_note,
            "Sources.": "; ".join(step.sources),
        }
        notes = [f"{title} {text}" for title, text in asides.items() if text]
        yield from flow.paragraph("\n".join([*notes, lesson.provenance]), 2.6, color=FAINT)
        yield flow.page
    answered = [
        (number, step) for number, step in enumerate(lesson.steps, 1) if step.question and step.answer
    ]
    if answered or lesson.further_reading:
        flow = Flow(size, {}, "Answers" if answered else "Further reading")
        for number, step in answered:
            yield from flow.paragraph(f"{number}. {_plain(step.question)}\n{_plain(step.answer)}", _TEXT_MM)
        reading = "; ".join(lesson.further_reading)
        yield from flow.paragraph(reading and f"Further reading: {reading}", color=FAINT)
        yield flow.page


def lesson_pdf(lesson: Lesson) -> bytes:
    if len(lesson.steps) > MOST_STEPS:
        raise BadInputError(f"A printed lesson has at most {MOST_STEPS} steps. Export this one as .html.")
    buffer = io.BytesIO()
    about = {"Title": printable(lesson.title), "Creator": "Scenario Lab", "CreationDate": None}
    with exporting(), PdfPages(buffer, metadata=about) as pdf:
        for number, page in enumerate(_pages(lesson), 1):
            page.foot(lesson.title, number)
            pdf.savefig(page.figure)
    return buffer.getvalue()
