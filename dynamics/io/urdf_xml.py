"""From the bytes of a URDF file to elements that know their line. Nothing is evaluated, fetched or expanded."""

import codecs
import math
import re
from dataclasses import dataclass, field
from typing import NoReturn
from xml.parsers import expat

from dynamics.errors import InputError

MAX_BYTES = 5_000_000
MAX_ELEMENTS = 50_000
MAX_DEPTH = 50
MAX_NUMBER = 1e12
MAX_NAME = 200

_DECLARATION = re.compile(r"\A\s*<\?xml\s[^>]{0,200}>")
_ENCODING = re.compile(rb"""\s*<\?xml[^>]*?encoding\s*=\s*["']([\w.-]+)""")
_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?", re.ASCII)
_MARKS = {codecs.BOM_UTF32_LE: "utf-32", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}


@dataclass
class Node:
    tag: str
    attributes: dict[str, str]
    line: int
    children: list["Node"] = field(default_factory=list)

    def all(self, tag: str) -> list["Node"]:
        return [child for child in self.children if child.tag == tag]

    def one(self, tag: str) -> "Node":
        """The child with this tag, or an empty one on this element's line."""
        first, *others = self.all(tag) or [Node(tag, {}, self.line)]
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


def _decode(data: bytes) -> str:
    """By the byte-order mark; else UTF-8; else as declared; else as Windows saves Chinese, then Western, text."""
    marked = [encoding for mark, encoding in _MARKS.items() if data.startswith(mark)]
    declared = [match[1].decode()] if (match := _ENCODING.match(data[:300])) else []
    known = [name for name in declared if re.match(r"(?i)iso|latin|windows|cp\d|gb|big5|shift|euc|koi", name)]
    for encoding in [*marked, "utf-8-sig", *known, "gb18030"]:
        try:
            return data.decode(encoding)
        except (UnicodeError, LookupError):
            continue
    return data.decode("cp1252", "replace")


def parse(data: bytes) -> Node:
    """The document's root."""
    if len(data) > MAX_BYTES:
        raise InputError(f"a URDF may be {MAX_BYTES // 10**6} MB at most", code="urdf_size", limit=MAX_BYTES // 10**6)
    parser, open_nodes, count = expat.ParserCreate(), [Node("", {}, 0)], 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal count
        node, count = Node(tag, attributes, parser.CurrentLineNumber), count + 1
        if tag.startswith("xacro:"):
            _refuse_xacro(node.line, f"<{tag}>")
        if count > MAX_ELEMENTS or len(open_nodes) > MAX_DEPTH:
            message = f"line {node.line}: more than {MAX_ELEMENTS} elements, or nested more than {MAX_DEPTH} deep"
            raise InputError(message, code="urdf_elements", line=node.line, limit=MAX_ELEMENTS, depth=MAX_DEPTH)
        open_nodes[-1].children.append(node)
        open_nodes.append(node)

    def doctype(name: str, system: str | None, public: str | None, has_definitions: bool) -> None:
        if system is not None or has_definitions:  # refused before any entity is even declared
            line = parser.CurrentLineNumber
            message = f"line {line}: a DOCTYPE with entities or an outside definition is not read. Remove it"
            raise InputError(message, code="urdf_doctype", line=line)

    parser.StartElementHandler, parser.StartDoctypeDeclHandler = start, doctype
    parser.EndElementHandler = lambda tag: open_nodes.pop()
    # The declaration has done its job. Without it, blank lines above it do no harm.
    text = _DECLARATION.sub(lambda match: "\n" * match[0].count("\n"), _decode(data))
    if text.strip() and not text.lstrip().startswith("<") and "<robot" not in text:
        raise InputError("this is not a URDF, which is XML text with a <robot> element", code="urdf_other_type")
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        line, column, reason = error.lineno, error.offset + 1, expat.ErrorString(error.code)
        message = f"line {line}, column {column}: this is not valid XML ({reason})"
        raise InputError(message, code="urdf_xml", line=line, column=column, reason=reason) from None
    return open_nodes[0].children[0]
