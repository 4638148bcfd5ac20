"""Which way imports run. Each package of the engine says in its docstring what it may import, and is held to it."""

import ast
import re
from graphlib import TopologicalSorter

import pytest

from tests.support import ROOT


def module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


FILES = {module_name(path): path for top in ("dynamics", "pages", "tests/pages") for path in (ROOT / top).rglob("*.py")}


def imported_by(path):
    """The modules that a file imports, at its top or inside a function."""
    found = set()
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith("import_module"):
            found |= {name.value for name in node.args if isinstance(name, ast.Constant)}
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            for alias in node.names:
                submodule = f"{node.module}.{alias.name}"
                found.add(submodule if submodule in FILES else node.module)
    return found


IMPORTS = {name: imported_by(path) for name, path in FILES.items()}
PACKAGES = sorted(path.parent.name for path in (ROOT / "dynamics").glob("*/__init__.py"))
LESSONS = sorted(path.parent.name for path in (ROOT / "pages/lessons").glob("*/text.toml"))
CORE = {path.stem for path in (ROOT / "dynamics").glob("*.py")} - {"__init__"}
FOR_SCENES = "controls branching drawing mechanism panels palette scene simulation text for_scenes"
SCENE_KIT = [f"pages.kit.{name}" for name in FOR_SCENES.split()]


def within(name, *packages):
    return any(name == package or name.startswith(f"{package}.") for package in packages)


def is_of_the_app(name):
    """Or of what the app is drawn with."""
    return within(name, "app", "pages", "plotly", "streamlit")


def imports_of(*packages):
    """Each (importer, imported) in these packages."""
    return [(name, other) for name in IMPORTS if within(name, *packages) for other in sorted(IMPORTS[name])]


def allowed_in(package):
    docstring = ast.get_docstring(ast.parse(FILES[f"dynamics.{package}"].read_text("utf-8")))
    purpose, _, rule = docstring.partition("May import: ")
    assert purpose and rule, f"{package} must say what it is for, and what it may import"
    allowed = set(re.findall(r"`(\w+)`", rule))
    if rule.startswith("the core"):
        allowed |= CORE | {"tracing"}
    return allowed


def test_the_top_of_the_engine_is_short():
    assert len([path for path in (ROOT / "dynamics").iterdir() if path.is_file()]) <= 24


def test_the_core_imports_no_subject():
    assert not any(map(is_of_the_app, IMPORTS["dynamics"]))
    core = [f"dynamics.{name}" for name in CORE]
    for name, other in imports_of(*core):
        assert not is_of_the_app(other), f"{name} imports {other}"
        assert not within(other, "dynamics") or within(other, *core, "dynamics.tracing"), f"{name} imports {other}"


@pytest.mark.parametrize("package", PACKAGES)
def test_a_package_imports_only_what_its_docstring_allows(package):
    allowed = [f"dynamics.{name}" for name in allowed_in(package) | {package}]
    for name, other in imports_of(f"dynamics.{package}"):
        assert not is_of_the_app(other) or within(other, *allowed_in(package)), f"{name} imports {other}"
        assert not within(other, "dynamics") or within(other, *allowed), f"{name} imports {other}"


def test_no_imports_run_in_a_circle():
    TopologicalSorter(IMPORTS).prepare()  # raises CycleError, which names the circle
    TopologicalSorter({package: allowed_in(package) for package in PACKAGES}).prepare()


def test_no_package_hides_a_public_name():
    import dynamics

    assert not set(dynamics.__all__) & (CORE | set(PACKAGES))


FORBIDDEN = {
    "pages": ["app", "pinocchio", "mujoco"],
    "pages.kit": ["casadi", "pages.lessons", "pages.interview", "pages.home", "pages.server"],
    "pages.server": ["casadi", "pages.lessons", "pages.interview", "pages.home"],
    "pages.interview": ["pages.lessons", "pages.home", "pages.server"],
    "pages.home": ["pages.lessons", "pages.interview", "pages.server"],
    "pages.lessons": ["pages.interview", "pages.home", "pages.server"],
}


@pytest.mark.parametrize("package", FORBIDDEN)
def test_imports_run_one_way(package):
    for name, other in imports_of(package):
        assert not within(other, *FORBIDDEN[package]), f"{name} imports {other}"


@pytest.mark.parametrize("lesson", LESSONS)
def test_lessons_and_their_tests_do_not_import_each_other(lesson):
    own = (f"pages.lessons.{lesson}", f"tests.pages.lessons.{lesson}")
    for name, other in imports_of(*own):
        if within(other, "pages.lessons", "tests.pages.lessons"):
            assert within(other, *own), f"{name} imports {other}"


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_scene_uses_only_the_engine_and_the_scenes_part_of_the_kit(lesson):
    folder = f"pages.lessons.{lesson}"
    reached = [f"{folder}.scene"]
    for name in reached:  # the list grows on the way
        for other in IMPORTS[name]:
            assert not within(other, "streamlit", "plotly", "casadi"), f"{name} imports {other}"
            assert not within(other, "pages") or within(other, folder, *SCENE_KIT), f"{name} imports {other}"
            if within(other, folder, "pages.kit.for_scenes") and other not in reached:
                reached.append(other)
