"""A class's name has one meaning in the whole source."""

import ast
from collections import defaultdict

from tests.support import ROOT

ROLES = {"Params", "Trial"}  # each lesson may have its own: its parameters, and the samples that it draws


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for path in [*(ROOT / "dynamics").rglob("*.py"), *(ROOT / "pages").rglob("*.py")]:
        for node in ast.parse(path.read_text("utf-8")).body:
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(path.relative_to(ROOT))
    for name in ROLES:
        lessons = [path.parent for path in homes.pop(name)]
        assert len(set(lessons)) == len(lessons) and {lesson.parent.name for lesson in lessons} == {"lessons"}, name
    shared = {name: paths for name, paths in homes.items() if len(paths) > 1}
    assert not shared
