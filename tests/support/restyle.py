"""Writes plain data as YAML or JSON in a style that a seed chooses."""

import itertools
import json
import random
import re

import yaml

_PLAIN = re.compile(r"[A-Za-z][\w./-]*([ :][\w./-]+)*")
_TRAITS = (
    *("above", "trailing", "stray", "blank", "spaces", "flow", "tall", "quotes", "shuffle", "uneven", "lone dash"),
    *("anchor", "alias", "merge", "duplicate", "block scalar", "folded", "next line", "tag", "explicit key"),
)


class Style:
    """Each trait is either absent from a file, or shows at some of the places where it can."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.odds = {trait: self.random.choice([0, 0, 0.1, 0.4]) for trait in _TRAITS}
        self.step = self.random.choice([1, 2, 2, 3, 4, 8])
        self.list_step = self.random.choice([0, self.step])
        self.dash = self.random.choice(["- ", "- ", "-   "])
        self.comments = []
        self.numbers = itertools.count()
        self.anchors = {}  # the data behind each name, in the current document

    def has(self, trait):
        return self.random.random() < self.odds[trait]

    def stream(self, documents):
        """The text, and for each document the extra fields that share its anchors."""
        texts, extras = zip(*map(self._document, documents), strict=True)
        opening = self.random.choice(["", "---\n", "%YAML 1.1\n---\n"])
        markers = [self.random.choice(["---", "...\n---"]) + self._end() for _ in texts[1:]]
        return "".join(itertools.chain(*zip([opening, *markers], texts, strict=True))), extras

    def json(self, data):
        indent = self.random.choice([None, 0, 2, 4, "\t"])
        separators = self.random.choice([None, (",", ":"), (" , ", " : ")])
        return json.dumps(self._shuffled(data), indent=indent, separators=separators) + "\n"

    def encode(self, text):
        text = text.removesuffix("\n") if self.random.random() < 0.2 else text
        text = text.replace("\n", self.random.choice(["\n", "\n", "\r\n"]))
        return text.encode(self.random.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16"]))

    def _shuffled(self, data):
        if isinstance(data, dict):
            return {key: self._shuffled(value) for key, value in self.random.sample(list(data.items()), len(data))}
        return [self._shuffled(item) for item in data] if isinstance(data, list) else data

    def _document(self, data):
        self.anchors = {}
        margin = " " * self.random.choice([0, 0, 0, 2])
        if self.has("flow") and self.has("flow"):
            return self._flow(data, "") + self._end(), {}
        shared = [part for part in _parts(data) if self.has("alias")][:4]
        head = "".join(f"{margin}- {self._anchor(part)} {json.dumps(part)}\n" for part in shared)
        text = f"{margin}x-first:\n{head}" * bool(shared) + self._block(data, margin, margin)
        users = dict(self.anchors)
        text += f"{margin}x-last: [{', '.join('*' + name for name in users)}]\n" * bool(users)
        extra = {"x-first": shared, "x-last": list(users.values())}
        return text, {key: value for key, value in extra.items() if value}

    def _anchor(self, data):
        name = f"a{next(self.numbers)}"
        self.anchors[name] = data
        return "&" + name

    def _alias(self, data):
        names = [name for name, known in self.anchors.items() if json.dumps(known) == json.dumps(data)]
        return "*" + names[0] if names and self.random.random() < 0.8 else ""

    def _comment(self):
        self.comments.append(f"# é {next(self.numbers)}: - extensions/v1beta1, [it's]")
        return self.comments[-1]

    def _end(self):
        return (" " + self._comment() if self.has("trailing") else "  " * self.has("spaces")) + "\n"

    def _above(self, indent):
        lines = [""] * self.has("blank")
        lines += [" " * self.random.randrange(len(indent) + 1) + self._comment()] if self.has("stray") else []
        lines += [indent + self._comment()] if self.has("above") else []
        return "".join(line + "\n" for line in lines)

    def _scalar(self, value):
        if not isinstance(value, str):
            return json.dumps(value)
        if _PLAIN.fullmatch(value) and yaml.safe_load(value) == value and not self.has("quotes"):
            return value
        return self.random.choice([json.dumps(value), "'" + value.replace("'", "''") + "'"][: 1 + value.isprintable()])

    def _fields(self, data):
        """Pairs of a key's text and its value, with overridden duplicates and merge keys among them."""
        pairs = self.random.sample(list(data.items()), len(data)) if self.has("shuffle") else list(data.items())
        fields = [(self._scalar(key), value) for key, value in pairs]
        if fields and self.has("duplicate"):
            fields.insert(0, (self.random.choice(fields)[0], "overridden"))
        elif fields and self.has("merge"):
            bases = [known for known in self.anchors.values() if _is_part(known, data)]
            base = bases[0] if bases else dict(pairs[: 1 + len(pairs) // 2])
            return [("<<", base), *((self._scalar(key), value) for key, value in pairs if key not in base)]
        return fields

    def _flow(self, data, indent):
        if alias := self._alias(data):
            return alias + " "
        inner, is_tall = indent + "  ", self.has("tall")
        if isinstance(data, dict):
            cells = [f"{key}: {self._flow(value, inner)}" for key, value in self._fields(data)]
        elif isinstance(data, list):
            cells = [self._flow(item, inner) for item in data]
        else:
            return self._scalar(data)
        opening, closing = "{}" if isinstance(data, dict) else "[]"
        if is_tall:
            commas = [","] * (len(cells) - 1) + [self.random.choice(["", ","])]
            lines = (self._above(inner) + inner + cell + comma + self._end() for cell, comma in zip(cells, commas))  # noqa: B905
            text = opening + self._end() + "".join(lines) + indent + closing
        else:
            padding = " " * self.has("spaces")
            text = opening + padding + ", ".join(cells) + padding + closing
        return f"{self._anchor(data)} {text}" if self.has("anchor") else text

    def _block(self, data, indent, opening):
        """`opening` stands before the first entry, and may hold a dash."""
        text = ""
        for key, value in self._fields(data) if isinstance(data, dict) else ((None, item) for item in data):
            lead = opening if not text and opening.strip() else self._above(indent) + indent
            if key is None:
                text += self._item(value, indent, lead)
            else:
                head = f"? {key}\n{indent}:" if self.has("explicit key") and self.has("explicit key") else key + ":"
                text += lead + head + self._value(value, indent, is_field=True)
        return text

    def _item(self, value, indent, lead):
        if (
            isinstance(value, dict | list)
            and value
            and not any(map(self.has, ("lone dash", "anchor", "alias", "flow")))
        ):
            return self._block(value, indent + " " * len(self.dash), lead + self.dash)
        return lead + "-" + self._value(value, indent, is_field=False)

    def _value(self, value, indent, is_field):
        """What follows a colon or a dash."""
        if alias := self._alias(value):
            return f" {alias}{self._end()}"
        inner = indent + " " * (self.random.randint(1, 5) if self.has("uneven") else self.step)
        is_collection = isinstance(value, dict | list)
        if is_collection and (not value or self.has("flow")):
            return (self._end() + inner if self.has("next line") else " ") + self._flow(value, inner) + self._end()
        if is_collection:
            inner = indent + " " * self.list_step if isinstance(value, list) and is_field else inner
            body = self._end() + self._block(value, inner, inner)
        elif isinstance(value, str) and _PLAIN.fullmatch(value) and self.has("block scalar"):
            body = f" {self.random.choice('|>')}-{self._end()}{inner} {value}\n"
        else:
            text = self._scalar(value)
            text = re.sub(r"(?<=\w) (?=\w)", "\n" + inner, text, count=1) if self.has("folded") else text
            body = (
                (self._end() + inner if self.has("next line") else " " + "  " * self.has("spaces")) + text + self._end()
            )
        tag = {dict: " !!map", list: " !!seq", str: " !!str"}.get(type(value), "") * (
            self.has("tag") and self.has("tag")
        )
        return (" " + self._anchor(value) if self.has("anchor") else "") + tag + body


def _is_part(base, data):
    return isinstance(base, dict) and base and json.dumps(base) == json.dumps({k: data[k] for k in base if k in data})


def _parts(data):
    for value in data.values() if isinstance(data, dict) else data if isinstance(data, list) else ():
        yield from _parts(value)
        yield value
