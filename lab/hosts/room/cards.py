"""Links as QR codes, and as a page of cards to print and cut up."""

from collections.abc import Iterable
from functools import lru_cache
from html import escape

import segno

_STYLE = """
.sl-link-card { display: inline-block; box-sizing: border-box; width: 88mm; padding: 4mm;
  border: 1px dashed #888; background: #fff; color: #000; font: 13px sans-serif; text-align: center;
  vertical-align: top; overflow-wrap: anywhere; break-inside: avoid; }
.sl-link-card img { display: block; width: 42mm; margin: auto; image-rendering: pixelated; }
"""


@lru_cache(maxsize=512)
def qr_code(url: str) -> str:
    """A picture with a pixel a square, as a data URL."""
    return segno.make_qr(url, error="m").png_data_uri()


def cards(links: Iterable[tuple[str, str]]) -> str:
    """`links` has each one's title and address."""
    return f"<style>{_STYLE}</style>" + "".join(
        f'<div class="sl-link-card"><b>{escape(title)}</b><img alt="QR code" src="{qr_code(url)}">'
        f'<a href="{escape(url)}" target="_blank" rel="noreferrer">{escape(url)}</a></div>'
        for title, url in links
    )


def page_of_cards(title: str, links: Iterable[tuple[str, str]]) -> bytes:
    page = f'<!doctype html><meta charset="utf-8"><title>{escape(title)}</title>{cards(links)}'
    return page.encode(errors="replace")
