"""Imports point down, as docs/architecture.md says."""

import ast
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

import lab

ROOT = Path(lab.__file__).parent
LAYERS = [
    {"base"},
    {"board"},
    {"scenario"},
    {"engine"},
    {"command", "learning", "lessons", "story", "core"},
    {"formats", "rulekit"},
    {"geo", "rules", "web"},
    {"draw"},
    {"export", "study"},
    {"seats"},
    {"hosts"},
    {"commands"},
    {"cli", "__init__"},
]
HEIGHT = {package: height for height, layer in enumerate(LAYERS) for package in layer}
# Public conveniences, such as an object's drawing or saving itself, import these inside the call.
REACHED_UP = {
    "lab.draw.pictures",
    "lab.engine.simulation",
    "lab.export.qgis.board",
    "lab.formats.game_file",
    "lab.formats.lesson_file",
    "lab.formats.scenario_file",
    "lab.geo.gis.frames",
    "lab.geo.gis.geopackage",
    "lab.geo.gridding.build",
}
MODULES = {
    ".".join(path.relative_to(ROOT.parent).with_suffix("").parts): path.read_text(encoding="utf-8")
    for path in ROOT.rglob("*.py")
}


def statements(node):
    """No import stands in an expression, and those are most of a tree."""
    yield node
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield from statements(child)


def imports(module, source):
    """Each module that some source imports, and whether that is put off: to a call, or to type checks."""
    nodes = list(statements(ast.parse(source)))
    functions = [
        node
        for node in nodes
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
        or (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING")
    ]
    inner = {node for function in functions for node in statements(function)}
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from ((alias.name, node in inner) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = ".".join(filter(None, [*module.split(".")[: -node.level or 0], node.module]))
            # Below a package, the name that is imported says which part of it is used.
            parts = [f"{base}.{alias.name}" for alias in node.names]
            names = {part if base in ("lab", "lab.rules") or part in MODULES else base for part in parts}
            yield from ((name, node in inner) for name in names)


def allowed(module, imported, in_function):
    here, there = module.split("."), [*imported.split("."), "__init__"]
    if there[0] != "lab":
        return there[0] not in ("tests", "benchmarks")
    if there[1] == "rules":
        return here[:3] == there[:3]
    if in_function and imported in REACHED_UP:
        return True
    return here[1] == there[1] or HEIGHT.get(there[1], len(LAYERS)) < HEIGHT[here[1]]


def offences(module, source):
    return [name for name, in_function in imports(module, source) if not allowed(module, name, in_function)]


def test_every_import_points_down():
    found = {module: offences(module, source) for module, source in MODULES.items()}
    assert "lab.engine.game" in found
    assert {module: names for module, names in found.items() if names} == {}


def sorted_by_imports(sources):
    graph = {}
    for module, source in sources.items():
        names = {name for name, later in imports(module, source) if not (later and name in REACHED_UP)}
        graph[module.removesuffix(".__init__")] = names - {module.removesuffix(".__init__")}
    return list(TopologicalSorter(graph).static_order())


def test_no_modules_import_each_other_in_a_circle():
    order = sorted_by_imports(MODULES)
    assert order.index("lab.engine.view") < order.index("lab.engine.game")
    with pytest.raises(CycleError):
        sorted_by_imports(MODULES | {"lab.engine.dice": "def roll():\n    import lab.engine.game"})


@pytest.mark.parametrize(
    ("module", "source"),
    [
        ("lab.engine.game", "from lab.draw.pictures import png"),
        ("lab.engine.game", "def show():\n    from lab.hosts.jupyter.show import show"),
        ("lab.engine.game", "from ..seats import seat"),
        ("lab.geo.readers.layers", "import lab"),
        ("lab.geo.readers.layers", "from lab import show"),
        ("lab.rules.wego.simulation.fire", "from lab.rules.realtime.simulation.state import Unit"),
        ("lab.seats.seat", "from lab.rules import wego"),
        ("lab.study.design", "import lab.seats.seat"),
    ],
)
def test_an_import_that_points_up_or_names_a_rule_set_is_caught(module, source):
    assert len(offences(module, source)) == 1
