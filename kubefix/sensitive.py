"""Finds the lines of a text that may hold a secret. Diffs and reports leave those out.

It goes by names, brackets and indentation and parses nothing, so it holds in every syntax, in a file that does not
parse, and in a Secret whose own kind is mistyped. In doubt a line counts, which only costs a diff some context.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

# A password that was not escaped may hold a slash or an at sign.
URL_USER = re.compile(r"(?<=://)(?:[^/\s:]*:(?!\d+/)\S*|[^/\s]*)@")
URL_QUERY = re.compile(r"(://[^\s?]*)\?[^\s'\"]*")

# These three match names in lower case, with `_` between their words.
_PAYLOAD = re.compile(r"(?:string_?|binary_?)?data(?:_wo)?|\w*_string_data|(?:from_)?literals?")
_SECRET = re.compile(
    r"pass(?:w|phrase|code)|secret|token|credential|sensitive|dockerc(?:onfig|fg)|connection_?string"
    r"|(?:^|_)(?:\w{0,5}pass|pwd?|creds?|dsn|salt|psk|pin|jwt|cookie|license)(?:_|$)|\wkeys?(?:_data|_base64)?$"
)
_REFERENCE = re.compile(
    r"(?:refs?|names?|namespace|path|selector|seconds|from_env)$|^existing_|^http_tokens$|pull_secrets?$"
    r"|(?:topology|public|label)_keys?$"
)
# Each is looked for only in a text that has one of the words before it, in any letter case.
_SHAPES = {
    "@": r"://[^/\s:@]{0,200}+(?::(?!\d+/)\S{0,200})?(?<!/git)@|:\S{1,200}@tcp\(",
    "sig= hooks.slack /webhooks/": r"[?&]sig=|hooks\.slack\.com/|/api/webhooks/",
    "_ glpat- xox akia aiza eyj": r"\b(?:gh[opsur]_|github_pat_|glpat-|xox[abprs]-|sk_live_|AKIA|AIza|eyJ)[\w-]{10}",
    "bearer basic": r"\b(?:Bearer|Basic) [\w+/.=-]{12}",
    "ls0tls1": r"LS0tLS1CRUdJTi(?!BDRVJUSUZJQ0FURS)",  # PEM in base64, other than a certificate
    "key auth": r"""(?i:authorization)["']?: *["']?\w+ \S|\b(?:key|auth)["']?\s?[:=]\s?["']?[\w+/=]{16}""",
}
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY")
_FIELD = re.compile(
    r"""(?<![\w.-])([\w.-]++)(?:\\*["']\]?)?(?:[ \t]*+(?::=|:(?!//)|=(?!=))|(?=\(|\[[^]]{0,99}\] ?=))"""
    r"""|(?<![\w-])(--[\w-]++)["',]*"""
)
_VALUE = ("value", "default")  # what it is the value of is said beside it
_POINTER = re.compile(r"/(?:data|stringData)\b|/env/\d+/value")
_WORD = re.compile(r"[\w.-]+")
_MARGIN = re.compile(r"\s*(?:-\s+)*")
# No literal: punctuation, the start of a block, a switch, or an expression without a string.
_NOTHING = re.compile(
    r"""(?:[][(){}\s,;="'`]*+|\s*(?:---|[|>][-+\d]*|true|false|null|\$\{[\w.]+\}|["']?\{\{[^"'`{}]*\}\}["']?),?\s*)"""
)
_MANIFEST_OR_SCHEMA = re.compile(
    r"""[\s{(]*["']?(?:api_?[vV]ersion["']?\s*[:=]|type["']?: "?(?:string|object|array|boolean|integer)\b)"""
)
_KEY_SETTING = re.compile(r"""\s*["']?(?:algorithm|size|encoding|rotationPolicy)["']?\s*[:=]""")
_OPENS = re.compile(r"\s*(?:[\w.]*\(|[{[])")
_LONG_STRING = re.compile(r"\"\"\"|'''|`|<<[-~]?['\"]?([A-Z]+)")
_QUOTED = re.compile(r""""[^"$]*+"|'[^']*+'""")
_USE = re.compile(r"(?<![\w-])[A-Za-z_][\w-]*+(?!\s*[:=(])")
_DEFINITION = re.compile(r"""(?:^\s*(?:\w+ |\{\{-? ?\$)?(?=\w+\s*(?::[^=]{0,60})?=)|&|^variable ")([\w-]+)"?""")
_SIBLINGS = 40


def secret_lines(lines: list[str]) -> set[int]:
    """Their indexes."""
    found = set(_by_shape(lines))
    used: set[str] = set()
    done = 0
    for index in _with_telling_words(lines):
        if index >= done and (value := _secret_value(lines, index)):
            found.update(_with_literals(value))
            used.update(name for text in value.values() for name in _USE.findall(_QUOTED.sub("", text)))
            done = max(value) + 1
    done = 0
    for index, line in enumerate(lines if used else ()):  # the variables and anchors that those values use
        if index >= done and (name := _DEFINITION.search(line)) and name[1] in used:
            value = _value(lines, index, name.end())
            found.update(_with_literals(value))
            done = max(value, default=index) + 1
    return found


def without_url_credentials(text: str) -> str:
    return URL_QUERY.sub(r"\1", URL_USER.sub("", text)) if "://" in text else text


def _by_shape(lines: list[str]) -> Iterator[int]:
    lower = list(map(str.lower, lines))
    text, done = "".join(lower), 0
    for words, shape in _SHAPES.items():
        for word in (word for word in words.split() if word in text):
            yield from [index for index, line in enumerate(lower) if word in line and re.search(shape, lines[index])]
    for index, line in enumerate(lines if "private key" in text else ()):
        if index >= done and _PRIVATE_KEY.search(line):
            yield from (key := _until(lines, index, "-----END"))
            done = key.stop


def _with_telling_words(lines: list[str]) -> list[int]:
    """The few lines in which `_secret_value` may find something."""
    text = " ".join(lines)
    words = set(_WORD.findall(" ".join(set(text.split()))))
    telling = {word for word in words if _is_secret(word[-99:]) or "--" in word} - {"---"}
    if not telling and not _POINTER.search(text):
        return []
    telling.update(_VALUE)
    return [index for index, line in enumerate(lines) if not telling.isdisjoint(_WORD.findall(line))]


def _with_literals(value: dict[int, str]) -> Iterator[int]:
    return (index for index, text in value.items() if not _NOTHING.fullmatch(text))


def _secret_value(lines: list[str], index: int) -> dict[int, str]:
    """The value of the line's first field that has a secret one."""
    line, is_named = lines[index], None
    for field in _FIELD.finditer(line):
        name = field[1] or field[2]
        if is_named is None and name in _VALUE:
            is_named = any(map(_names_secret, _siblings(lines, index)))
        if _is_secret(name) or (is_named and name in _VALUE):
            value = _value(lines, index, field.end(), may_be_object="string" not in name.lower())
            if field[2] and not value.get(index, "").strip() and index + 1 < len(lines):
                value[index + 1] = lines[index + 1]  # an option's value is the next argument
            if name.endswith("Key"):  # how a key is made is no secret
                value = {at: text for at, text in value.items() if not _KEY_SETTING.match(text)}
            is_list = "".join(value.values()).lstrip().startswith("- ")
            return {} if name == "data" and is_list else value  # a Secret's data is a mapping
    return {}


@lru_cache(maxsize=16384)
def _is_secret(name: str, is_field: bool = True) -> bool:
    words = re.sub(r"(?<=[a-z\d])(?=[A-Z])|[.-]+", "_", name[-99:]).lower().strip("_")
    if is_field and (_PAYLOAD.fullmatch(words) or name.endswith(".data")):
        return True
    return bool(_SECRET.search(words)) and not _REFERENCE.search(words)


def _names_secret(line: str) -> bool:
    return bool(_POINTER.search(line)) or any(_is_secret(word, False) for word in _WORD.findall(line))


def _column(line: str) -> int:
    """Where the first key starts, past the dashes of list items."""
    return len(line) - len(_MARGIN.sub("", line, 1))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _is_aside(line: str) -> bool:
    """A blank line, a comment or a template's action, whose indentation says nothing."""
    return not line.strip() or line.lstrip().startswith(("#", "//", "{{", "{%", "%{"))


def _siblings(lines: list[str], index: int) -> Iterator[str]:
    """The lines of the fields beside this line's, and the line that opens them."""
    column = _column(lines[index])
    for line in reversed(lines[max(0, index - _SIBLINGS) : index + 1]):
        if _column(line) <= column:
            yield line
        if _indent(line) < column and not _is_aside(line):
            break
    for line in lines[index + 1 : index + _SIBLINGS]:
        if _indent(line) < column and not _is_aside(line):
            break
        if _indent(line) == column:
            yield line


def _value(lines: list[str], index: int, start: int, may_be_object: bool = True) -> dict[int, str]:
    """The text on each line of the value that starts here. Empty for a manifest or a schema."""
    rest, column = lines[index][start:], _column(lines[index])
    is_bracketed, is_below = bool(_OPENS.match(rest)), not rest.partition("#")[0].strip()
    value: dict[int, str] = {}
    depth, inner, text = 0, None, rest
    may_be_object &= bool(_NOTHING.fullmatch(rest))
    while True:
        value[index] = text
        quotes = list(_LONG_STRING.finditer(text))
        if len(quotes) % 2 and not _is_aside(text):
            value |= {at: lines[at] for at in _until(lines, index + 1, quotes[-1][1] or quotes[-1][0])}
            index = next(reversed(value))
        if is_bracketed:
            bare = _QUOTED.sub("", text)
            depth += sum(map(bare.count, "([{")) - sum(map(bare.count, ")]}"))
        index += 1
        if index >= len(lines) or (text := lines[index]).startswith("---"):
            return value
        if _is_aside(text):
            continue
        is_item = is_below and text.startswith(("- ", "{", "["), column)
        if depth <= 0 and _indent(text) <= column and not is_item:
            return value
        inner = _indent(text) if inner is None else inner
        if may_be_object and _indent(text) == inner and len(value) < _SIBLINGS and _MANIFEST_OR_SCHEMA.match(text):
            return {}


def _until(lines: list[str], start: int, mark: str) -> range:
    return range(start, next((at + 1 for at in range(start, len(lines)) if mark in lines[at]), len(lines)))
