"""QGIS's style files, and the map's inks as its symbols. Lengths are in the map's pixels."""

import base64
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

import pandas as pd

from lab.draw.styles import INK, PAPER, Style

METRES = "RenderMetersInMapUnits"
_POINTS_PER_PIXEL = 0.75
_METRES_PER_PIXEL = 0.0254 / 96


class Rule(NamedTuple):
    """A line of the legend: the features that pass a `test` are drawn with these layers of a symbol."""

    label: str
    test: str
    layers: Sequence[Element]


def quoted(text: str) -> str:
    return "'{}'".format(text.replace("\\", "\\\\").replace("'", "''"))


def closer_than(hex_km: float, pixels: float) -> str:
    """An expression: whether a hex takes at least so many pixels."""
    return f"@map_scale * {pixels * _METRES_PER_PIXEL:.6f} <= {hex_km * 1000:g}"


def _options(parent: Element, values: Mapping[str, Any], **named: str) -> None:
    holder = SubElement(parent, "Option", {"type": "Map", **named})
    for name, value in values.items():
        if isinstance(value, Mapping):
            _options(holder, value, name=name)
        else:
            SubElement(holder, "Option", type="QString", name=name, value=str(value))


def _formulas(parent: Element, tag: str, formulas: Mapping[str, str]) -> None:
    properties = {name: {"active": "true", "type": 3, "expression": text} for name, text in formulas.items()}
    _options(SubElement(parent, tag), {"type": "collection", "properties": properties})


def _layer(kind: str, options: Mapping[str, Any], formulas: Mapping[str, str]) -> Element:
    layer = Element("layer", {"class": kind, "enabled": "1"})
    _options(layer, options)
    _formulas(layer, "data_defined_properties", formulas)
    return layer


def _symbol(name: str, kind: str, layers: Sequence[Element]) -> Element:
    symbol = Element("symbol", name=name, type=kind, alpha="1")
    symbol.extend(layers)
    return symbol


def _colour(colour: str, alpha: float = 1) -> str:
    return ",".join(map(str, [*bytes.fromhex(colour[1:]), round(255 * alpha)]))


def fill(colour: str, alpha: float = 1, **formulas: str) -> Element:
    return _layer("SimpleFill", {"color": _colour(colour, alpha), "outline_style": "no"}, formulas)


def line(ink: Mapping[str, Any], **formulas: str) -> Element:
    options = {
        "line_color": _colour(ink["stroke"], ink.get("alpha", 1)),
        "line_width": ink["width"] * _POINTS_PER_PIXEL,
        "line_width_unit": "Point",
        "capstyle": "flat" if "dash" in ink else "round",
        "joinstyle": "round",
        "use_custom_dash": int("dash" in ink),
        "customdash": ";".join(f"{max(length, 1) * _POINTS_PER_PIXEL:g}" for length in ink.get("dash", ())),
        "customdash_unit": "Point",
    }
    return _layer("SimpleLine", options, formulas)


def picture(svg: str, size: float, unit: str = "Point", **formulas: str) -> Element:
    name = "base64:" + base64.b64encode(svg.encode()).decode()
    return _layer("SvgMarker", {"name": name, "size": size, "size_unit": unit}, formulas)


def square(size: float, /, **formulas: str) -> Element:
    options = {"name": "square", "size": size, "size_unit": "Point", "outline_color": _colour(INK)}
    return _layer("SimpleMarker", options, formulas)


def at_centre(marker: Element, **formulas: str) -> Element:
    layer = _layer("CentroidFill", {}, formulas)
    layer.append(_symbol("@sign", "marker", [marker]))
    return layer


def sign(style: Style) -> str:
    """As SVG."""
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox="-12 -12 24 24", width="24", height="24")
    for ink in style:
        paint = {"d": ink["path"], "fill": ink.get("fill", "none"), "stroke": ink.get("stroke", "none")}
        alpha, width = str(ink.get("alpha", 1)), str(ink.get("width", 1))
        weight = {"fill-opacity": alpha, "stroke-opacity": alpha, "stroke-width": width}
        SubElement(svg, "path", {**paint, **weight, "stroke-linecap": "round"})
    return tostring(svg, encoding="unicode")


def labels(text: str, lettering: Mapping[str, Any], *, along: bool = False, **formulas: str) -> Element:
    """`text` is an expression, and `lettering` is as in `lab.draw.styles.LABELS`."""
    labeling = Element("labeling", type="simple")
    settings = SubElement(labeling, "settings")
    font = {
        "fontSize": str(lettering["size"] * _POINTS_PER_PIXEL),
        "fontWeight": "50",
        "fontItalic": str(int(lettering.get("italic", False))),
        "textColor": _colour(lettering["colour"]),
    }
    style = SubElement(settings, "text-style", font, fieldName=text, isExpression="1", textOpacity="1")
    halo = {"bufferSize": "0.6", "bufferColor": _colour(PAPER), "bufferOpacity": "0.85"}
    SubElement(style, "text-buffer", halo, bufferDraw="1", bufferSizeUnits="MM")
    SubElement(settings, "text-format")
    # QGIS numbers its placements: 0 is round a point, and 2 beside a line.
    place = (
        {"placement": "2", "placementFlags": "10", "dist": "1"} if along else {"placement": "0", "dist": "3"}
    )
    SubElement(settings, "placement", place, distUnits="MM", priority="5")
    SubElement(settings, "rendering", drawLabels="1")
    _formulas(settings, "dd_properties", formulas)
    return labeling


def choices(column: str, values: Sequence[str]) -> Element:
    """A column that is edited by choosing from a list."""
    fields = Element("fieldConfiguration")
    widget = SubElement(SubElement(fields, "field", name=column), "editWidget", type="ValueMap")
    _options(SubElement(widget, "config"), {"map": {value: value for value in values}})
    return fields


def timed(start: str, end: str) -> Element:
    """Mode 2 is that of two columns of dates."""
    return Element("temporal", enabled="1", mode="2", startField=start, endField=end)


def style(kind: str, rules: Sequence[Rule], *extras: Element) -> str:
    """`kind` is "fill", "line" or "marker"."""
    has_labels = any(extra.tag == "labeling" for extra in extras)
    root = Element("qgis", version="3.22", labelsEnabled=str(int(has_labels)), simplifyDrawingHints="0")
    renderer = SubElement(root, "renderer-v2", type="RuleRenderer")
    listed, symbols = SubElement(renderer, "rules", key="all"), SubElement(renderer, "symbols")
    for key, rule in ((str(number), rule) for number, rule in enumerate(rules)):
        SubElement(listed, "rule", key=key, symbol=key, label=rule.label, filter=rule.test)
        symbols.append(_symbol(key, kind, rule.layers))
    root.extend(extras)
    return tostring(root, encoding="unicode")


def style_table(styles: Mapping[str, str]) -> pd.DataFrame:
    """The table `layer_styles`, in which QGIS looks for each layer's default."""
    same = {"f_table_catalog": "", "f_table_schema": "", "f_geometry_column": "geom", "useAsDefault": True}
    # QGIS sorts by this time, so that a style which its user saves later wins.
    same["update_time"] = pd.Timestamp("2000-01-01", tz="UTC")
    blank = dict.fromkeys(("styleSLD", "description", "owner", "ui"), "")
    return pd.DataFrame(
        {**same, "f_table_name": layer, "styleName": "Scenario Lab", "styleQML": text, **blank}
        for layer, text in styles.items()
    )
