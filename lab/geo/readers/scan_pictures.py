"""A scan's pixels: decoding them, and warping them."""

import base64
import io
import math
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageOps
from rasterio.enums import ColorInterp, Resampling

from lab.base.errors import BadInputError
from lab.board.hexes import Floats

MAX_SCAN_PIXELS = 170_000_000
_ORIENTATION_TAG, _ON_ITS_SIDE = 0x0112, (5, 6, 7, 8)


def check_size(name: str, width: int, height: int) -> None:
    if width * height > MAX_SCAN_PIXELS:
        raise _too_large(name)


def _too_large(name: str) -> BadInputError:
    return BadInputError(f"{name} has more than {MAX_SCAN_PIXELS // 10**6} million pixels. Scale it down.")


def decoded(
    file: Path | io.BytesIO, name: str, longest: int, *, upright: bool = True
) -> tuple[Image.Image, tuple[int, int]]:
    """The picture, of up to `longest` pixels a side, and its size in the file."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            opened = Image.open(file, formats=("PNG", "JPEG", "WEBP", "TIFF"))
        with opened:
            check_size(name, *opened.size)
            is_turned = upright and opened.getexif().get(_ORIENTATION_TAG) in _ON_ITS_SIDE
            size = (opened.height, opened.width) if is_turned else opened.size
            # A JPEG can be decoded at a fraction of its size.
            scale = min(1, longest / max(opened.size))
            opened.draft(None, (math.ceil(opened.width * scale), math.ceil(opened.height * scale)))
            # A camera stores a photograph on its side, with a tag that says so.
            if upright:
                ImageOps.exif_transpose(opened, in_place=True)
            picture: Image.Image = opened
            if picture.mode.startswith("I"):
                picture = Image.fromarray(_stretched(np.asarray(picture)))
            elif picture.mode not in ("RGB", "L") or "transparency" in picture.info:
                picture = picture.convert("RGBA")
            picture.thumbnail((longest, longest))
            return picture.convert("RGBA"), size
    except Image.DecompressionBombError:
        raise _too_large(name) from None
    except (OSError, ValueError, SyntaxError):
        raise BadInputError(
            f"Cannot read {name} as a picture. Is it whole, and what its name says?"
        ) from None


def _stretched(values: Any) -> Any:
    """Values of any depth as bytes, with the brightest white."""
    values = np.nan_to_num(values.astype(np.float32)).clip(0)
    return (values * (255 / max(float(values.max()), 1e-9))).round().astype(np.uint8)


def colours(raster: Any, longest: int) -> Image.Image:
    scale = min(1, longest / max(raster.shape))
    shape = tuple(max(1, round(side * scale)) for side in raster.shape)
    pixels = np.empty((*shape, 4), np.uint8)
    if raster.colorinterp[0] == ColorInterp.palette:
        palette = raster.colormap(1)
        table = np.array([palette.get(code, (0, 0, 0, 0)) for code in range(max(palette) + 1)], np.uint8)
        pixels[:] = table.take(raster.read(1, out_shape=shape), axis=0, mode="clip")
    else:
        bands = [1, 2, 3] if raster.count >= 3 else [1]
        values = raster.read(bands, out_shape=(len(bands), *shape), resampling=Resampling.average)
        pixels[..., :3] = np.moveaxis(values if values.dtype == np.uint8 else _stretched(values), 0, -1)
    pixels[..., 3] = raster.dataset_mask(out_shape=shape)
    return Image.fromarray(pixels)


def warped(
    picture: Image.Image, size: tuple[int, int], source: Callable[[Floats], Floats], mesh: int
) -> Image.Image:
    """`source` takes shares of the new picture's width and height to those of the old."""
    xs, ys = (np.unique(np.linspace(0, side, mesh + 1).round().astype(int)) for side in size)
    pixels = source(np.stack(np.meshgrid(xs, ys), axis=-1) / size) * picture.size
    # The new picture's pixels are sampled, and not averaged, from the old one's.
    steps = np.hypot(*np.diff(pixels[len(ys) // 2], axis=0).T) / np.diff(xs)
    if (coarser := min(int(np.median(steps)), *picture.size)) > 1:
        picture, pixels = picture.reduce(coarser), pixels / coarser
    patches = [
        (
            (int(xs[i]), int(ys[j]), int(xs[i + 1]), int(ys[j + 1])),
            pixels[[j, j + 1, j + 1, j], [i, i, i + 1, i + 1]].ravel().tolist(),
        )
        for j in range(len(ys) - 1)
        for i in range(len(xs) - 1)
    ]
    return picture.transform(size, Image.Transform.MESH, patches, Image.Resampling.BILINEAR)


def data_url(picture: Image.Image) -> str:
    file = io.BytesIO()
    picture.save(file, "WEBP", quality=80, method=2)
    return "data:image/webp;base64," + base64.b64encode(file.getvalue()).decode()
