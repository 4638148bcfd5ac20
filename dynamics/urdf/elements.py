"""From the bytes of a URDF file to elements that know their line. Nothing is evaluated, fetched or expanded."""

import math
import re
from dataclasses import dataclass, field
from typing import Any, NoReturn

from lxml import etree

from dynamics.errors import InputError

MAX_BYTES = 5_000_000
MAX_ELEMENTS = 50_000
MAX_DEPTH = 50
MAX_NUMBER = 1e12
MAX_NAME = 200

_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?", re.ASCII)
# What ROS's parser lets pass, and what changes no element. Bytes of another encoding spoil only comments and names.
_HARMLESS = (
    "ERR_HYPHEN_IN_COMMENT",
    "NS_ERR_UNDEFINED_NAMESPACE",
    "WAR_NS_URI",
    "ERR_RESERVED_XML_NAME",
    "ERR_INVALID_ENCODING",
)
_DEFINITIONS = ("xacro:property", "xacro:arg", "xacro:macro")  # which do nothing until something uses them
NO_DYNAMICS = (
    *("visual", "collision", "material", "contact", "sensor", "calibration", "safety_controller", "properties"),
    *("gazebo", "transmission", "ros2_control", "collision_checking", "self_collision_checking", *_DEFINITIONS),
)


@dataclass
class XmlNode:
    tag: str
    attributes: dict[str, str]
    line: int
    children: list["XmlNode"] = field(default_factory=list)

    def all(self, tag: str) -> list["XmlNode"]:
        return [child for child in self.children if child.tag == tag]

    def one(self, tag: str) -> "XmlNode":
        """The child with this tag, or an empty one on this element's line."""
        first, *others = self.all(tag) or [XmlNode(tag, {}, self.line)]
        if others:
            line = others[0].line
            message = f"line {line}: <{self.tag}> has a second <{tag}>"
            raise InputError(message, code="urdf_repeated", line=line, parent=self.tag, tag=tag)
        return first

    def text(self, name: str) -> str:
        """An attribute that must be there."""
        value = self.attributes.get(name, "").strip()
        if not value:
            message = f"line {self.line}: <{self.tag}> with a {name} is required here"
            raise InputError(message, code="urdf_missing", line=self.line, tag=self.tag, name=name)
        if "${" in value or "$(" in value:
            _refuse_xacro(self.line, value)
        if len(value) > MAX_NAME:
            message = f"line {self.line}: {name} is longer than {MAX_NAME} characters"
            raise InputError(message, code="urdf_long", line=self.line, name=name, limit=MAX_NAME)
        return value

    def numbers(self, name: str, count: int, default: tuple[float, ...] = (), big: bool = False) -> tuple[float, ...]:
        """`big` numbers are limits, for which a huge or infinite value means that there is none."""
        if default and not self.attributes.get(name, "").strip():
            return default
        words = (value := self.text(name)).split()
        if len(words) == count and all(_is_number(word, big) for word in words):
            return tuple(x if abs(x) <= MAX_NUMBER else math.copysign(math.inf, x) for x in map(float, words))
        message = f'line {self.line}: <{self.tag} {name}="{value}"> needs {count} finite number(s) up to {MAX_NUMBER:g}'
        message += ", written with a decimal point and separated by spaces"
        raise InputError(message, code="urdf_number", line=self.line, tag=self.tag, name=name, value=value, count=count)

    def number(self, name: str, default: float | None = None, big: bool = False) -> float:
        return self.numbers(name, 1, () if default is None else (default,), big)[0]


def _is_number(word: str, big: bool) -> bool:
    if _NUMBER.fullmatch(word):
        return big or abs(float(word)) <= MAX_NUMBER
    return big and word.lower() in ("inf", "+inf", "-inf")


def _refuse_xacro(line: int, found: str) -> NoReturn:
    message = f"line {line}: this is unexpanded xacro ({found[:60]}). Run `xacro robot.xacro > robot.urdf` first"
    raise InputError(message, code="urdf_xacro", line=line, found=found[:60])


def _node(element: Any, depth: int, matters: bool) -> XmlNode:
    name = element.tag.rpartition("}")[2]
    tag = f"{element.prefix}:{name}" if element.prefix else name
    line = element.sourceline or 1
    if depth > MAX_DEPTH:
        raise _too_many(line)
    matters = matters and tag not in NO_DYNAMICS
    if matters and tag.startswith("xacro:"):
        _refuse_xacro(line, f"<{tag}>")
    children = [_node(child, depth + 1, matters) for child in element.iterchildren(etree.Element)]
    return XmlNode(tag, dict(element.attrib), line, children)


def _too_many(line: int) -> InputError:
    message = f"line {line}: more than {MAX_ELEMENTS} elements, or nested more than {MAX_DEPTH} deep"
    return InputError(message, code="urdf_elements", line=line, limit=MAX_ELEMENTS, depth=MAX_DEPTH)


def _has_definitions(document: Any) -> bool:
    declared = document.internalDTD
    return bool(document.system_url or (declared is not None and declared.entities()))


def parse(data: bytes) -> XmlNode:
    """The document's root. lxml takes the encoding from the file's byte order mark or declaration."""
    if len(data) > MAX_BYTES:
        raise InputError(f"a URDF may be {MAX_BYTES // 10**6} MB at most", code="urdf_size", limit=MAX_BYTES // 10**6)
    if len(starts := [found.start() for found in re.finditer(rb"<[^/!?]", data)]) > MAX_ELEMENTS:
        raise _too_many(data.count(b"\n", 0, starts[MAX_ELEMENTS]) + 1)
    parser = etree.XMLParser(recover=True, resolve_entities=False, no_network=True)
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError:
        root = None
    if root is None and b"<robot" not in data:
        raise InputError("this is not a URDF, which is XML text with a <robot> element", code="urdf_other_type")
    if root is not None and _has_definitions(root.getroottree().docinfo):
        message = "a DOCTYPE with entities or an outside definition is not read. Remove it"
        raise InputError(message, code="urdf_doctype")
    tree = None if root is None else _node(root, 1, True)
    for fault in parser.error_log:
        if fault.level_name != "WARNING" and fault.type_name not in _HARMLESS:
            line, column, reason = fault.line, fault.column, fault.message.strip()[:120]
            message = f"line {line}, column {column}: this is not valid XML ({reason})"
            raise InputError(message, code="urdf_xml", line=line, column=column, reason=reason)
    assert tree
    return tree
