"""What surrounds a place in text of any language, going by indentation, braces and comment marks."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field

_STRING = r""""(?:\\.|[^"\\\n])*+"?|(?<!\w)'[^'\n]*+'?"""
_ANY_COMMENT = r"""(?<!\S)\#(?!\{).* | (?<![^\s;,{])//.* | ^[ \t]*(?:--\ |;|@?(?i:rem)\ ).*
  | (?s: \{\{-?\ ?/\*.*?(?:\*/|\Z) | <!--.*?(?:-->|\Z) | (?<!\$)\{\#-?\s.*?(?:\#\}|\Z) | <%\#.*?(?:%>|\Z) )"""
_C_LIKE = (
    r"go|java|kts?|scala|groovy|gradle|cs|rs|c|cc|cpp|h|php|swift|[cm]?[jt]sx?|json[c5]?|(?:j|lib)sonnet|tf|tofu|hcl"
)
# By file name: the language's own comments, and the long strings in which none starts.
_LANGUAGES = {
    rf"\.(?:{_C_LIKE}|cue|bicep)$|Jenkinsfile": (
        r"(?s:/\*.*?(?:\*/|\Z))",
        r"`[^`]*`|<<-?(?P<tag>[A-Z]+)$(?s:.*?)(?:(?P=tag)$|\Z)",
    ),
    r"\.(?:pyi?|bzl|star)$|Tiltfile": (
        r"(?:\A|(?<=:\n)|(?<=\n\n))[ ]*r?(?s:\"{3}.*?\"{3}|'{3}.*?'{3})",
        r"(?s:\"{3}.*?\"{3}|'{3}.*?'{3})",
    ),
    r"\.(?:lua|sql|hs|dhall)$": (r"--.*", "(?!)"),
    r"\.ps1$": (r"(?s:<\#.*?(?:\#>|\Z))", "(?!)"),
    r"\.rb$": (r"^=begin(?s:.*?)(?:^=end|\Z)", "(?!)"),
    "": ("(?!)", "(?!)"),
}
_ENTRY = r"""["']?(?P<key>[\w./-]++)["']?[ \t]*(?:=>|[:=])[ \t]*["']?(?P<value>\w*)"""
_LINE = re.compile(rf"(?P<indent>[ \t]*)(?P<dash>(?:-[ \t]+)*)(?:{_ENTRY})?")
_IN_BRACES = re.compile(rf"""(?=(?<![\w./-]){_ENTRY})(?:"[^"]*"|'[^']*'|[\w./-]+)|{_STRING}|[{{}}]""")
_NO_STRUCTURE = re.compile(r"\s*(?:$|#|//|\{[{%]|<%|%\{)")
_LONG_STRING = re.compile(r"""(?<!<)<<[-~]?[ ]?["'\\]?([A-Za-z_]\w*)|(`|\"{3}|'{3}|\|{3})(?!.*\2)""")
_DOCUMENT = re.compile(r"---(?:\s|$)")
_DEEPEST = 100
_QUOTED = 10**6  # added to the indentation in a heredoc or a long string, which need not be indented


@dataclass(eq=False)
class Section:
    """A document, a list item, or what stands under a line or between braces."""

    start: int
    end: int
    indent: int = -1
    parent: Section | None = None
    key: str = ""  # under which it stands
    head: tuple[int, int] = (0, 0)  # the line that opens it
    fields: dict[str, str] = field(default_factory=dict)  # each key in lower case, with the first word of its value
    first: dict[str, int] = field(default_factory=dict)  # where each key stands first, and last
    last: dict[str, int] = field(default_factory=dict)

    @property
    def is_quoted(self) -> bool:
        return self.indent >= _QUOTED

    def chain(self) -> Iterator[Section]:
        block: Section | None = self
        for _ in range(_DEEPEST):
            if block:
                yield block
                block = block.parent


class Sections:
    def __init__(self, text: str, name: str) -> None:
        self.text = text
        comment, string = next(pair for names, pair in _LANGUAGES.items() if re.search(names, name))
        tokens = re.compile(f"(?P<comment>{comment}|{_ANY_COMMENT})|{string}|{_STRING}", re.MULTILINE | re.VERBOSE)
        self.comments = [match.span() for match in tokens.finditer(text) if match["comment"]]
        self._starts: list[int] = []
        self._places: list[tuple[Section, str]] = []
        self._read()

    def is_comment(self, position: int) -> bool:
        index = bisect_right(self.comments, (position, len(self.text)))
        # The second kind is that of a manifest inside a long string.
        line = self.text[max(0, position - 200) : position].rpartition("\n")[2]
        return (index > 0 and position < self.comments[index - 1][1]) or line.lstrip().startswith("# ")

    def at(self, position: int) -> tuple[Section, str]:
        """The innermost block, and the key in it whose value is here."""
        return self._places[bisect_right(self._starts, position) - 1]

    def _mark(self, position: int, block: Section, key: str = "", value: str = "") -> None:
        self._starts.append(position)
        self._places.append((block, key))
        if key:
            block.fields.setdefault(key.lower(), value)
            block.first.setdefault(key, position)
            block.last[key] = position

    def _read(self) -> None:
        size = len(self.text)
        block = Section(0, size)
        self._mark(0, block)
        end, closer = 0, ""
        latest: dict[Section, tuple[str, tuple[int, int]]] = {}  # the key and the span of each block's last line
        for line in self.text.split("\n"):
            start, end = end, end + len(line) + 1
            match = _LINE.match(line)
            if not match or _NO_STRUCTURE.match(line):
                continue
            base = _QUOTED if closer else 0
            is_break = _DOCUMENT.match(line, match.end("indent")) is not None
            outer, indent = base + match.end("indent"), base + match.end("dash")
            while block.parent and (block.indent > outer or (is_break and block.indent == outer)):
                block.end, block = start, block.parent
            if is_break and not outer:
                block.end, block = start, Section(start, size)
            elif not is_break:
                if indent > max(0, block.indent):
                    block = Section(start, size, indent, block, *latest.get(block, ("", (0, 0))))
                latest[block] = match["key"] or "", (start, end)
            self._mark(start, block, match["key"] or "", match["value"] or "")
            if "{" in line:
                self._read_braces(start, end - 1, block, match["key"] or "")
            closer = _closer(line, closer)

    def _read_braces(self, start: int, end: int, outer: Section, key: str) -> None:
        block = outer
        for token in _IN_BRACES.finditer(self.text, start, end):
            if token[0] == "{":
                block, key = Section(token.start(), end, 0, block, key, (start, token.start())), ""
            elif token[0] == "}" and block is not outer and block.parent:
                block.end, key, block = token.end(), block.key, block.parent
            elif token["key"]:
                key = token["key"]
            else:
                continue
            self._mark(token.start(), block, key, token["value"] or "")


def _closer(line: str, closer: str) -> str:
    """What ends the heredoc or long string that is open after this line."""
    if closer:
        is_closed = line.strip(" \t\r\"',;)") == closer if closer.isidentifier() else line.count(closer) % 2
        return "" if is_closed else closer
    match = _LONG_STRING.search(line) if len(line) < 500 else None
    return (match[1] or match[2] * (line.count(match[2]) % 2)) if match else ""
