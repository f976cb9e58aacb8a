"""Dependencies point one way."""

import ast
import re

import pytest

# A module may import only those in earlier rows.
PYTHON_LAYERS = [
    {"cores", "errors", "installation", "progress", "summary"},
    {"cargo", "headers", "inputs", "resumption", "interpreter", "layouts", "properties", "statistics", "workers"},
    {"distributed_frame", "formats"},
    {"component", "survey", "reading", "theory"},
    {"output"},
    {"algorithm", "archive", "expressions", "simulation", "measurement", "presets"},
    {"declarations", "jets", "plan", "plots"},
    {"probe"},
    {"preparation", "inspection"},
    {"provenance"},
    {"execution"},
    {"cluster"},
    {"job"},
    {"batch", "options", "reference"},
    {"training", "evaluation"},
    {"commands"},
    {"cli"},
    {"__main__", "launcher"},
]
CPP_MAY_INCLUDE = {
    "core": {"core"},
    "framework": {"framework", "core/Column.h", "core/Sums.h", "core/random.h"},
    "algorithms": {"algorithms", "framework", "core"},
    "simulation": {"simulation", "framework/outputFile.h"},
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_python(checkout):
    package = checkout / "python" / "lundframe"
    layer = {module: row for row, modules in enumerate(PYTHON_LAYERS) for module in modules}
    for path in set(package.rglob("*.py")) - {package / "__init__.py"}:
        own = path.relative_to(package).parts[0].removesuffix(".py")
        names = list(imports(path))
        used = {name.split(".")[1] for name in names if name.startswith("lundframe.")} - {own, "__version__"}
        assert all(layer[module] < layer[own] for module in used), path
        assert ("ROOT" in names) == (own == "interpreter"), path


@pytest.mark.parametrize("part", CPP_MAY_INCLUDE)
def test_cpp(checkout, part):
    paths = [path for folder in ("include/lundframe", "src") for path in (checkout / folder / part).rglob("*.*")]
    assert paths
    for path in paths:
        for header in re.findall(r'#include [<"](.*)[>"]', path.read_text()):
            if header.startswith("lundframe/"):
                assert {header.split("/")[1], header.removeprefix("lundframe/")} & CPP_MAY_INCLUDE[part], (path, header)
            elif part == "core":
                assert not re.match("ROOT/|T[A-Z]|fastjet/", header), (path, header)


def test_the_map_names_every_module(checkout):
    page = (checkout / "docs" / "architecture.md").read_text().partition("## Python")[2]
    assert {module for modules in PYTHON_LAYERS for module in modules} <= set(re.findall(r"`(\w+)/?`", page))
