"""Puts aliases, merge keys and duplicate keys back into a changed tree, wherever they still mean the same.

Rules see every alias as the data that it stands for, and may change one user of an anchor and not
another. An alias stays if its anchor ends up with the data that it needs; otherwise it is written out.
"""

from kubefix.syntax.yaml.parse import Parsed, merged_mappings
from kubefix.tree.nodes import NOWHERE, Collection, Entry, Mapping, Node, Scalar, Sequence, duplicate, same


def as_spelled(root: Node, parsed: Parsed) -> Node:
    """The tree to hand to a writer."""
    return _Speller(parsed).node(root)


class _Speller:
    def __init__(self, parsed: Parsed) -> None:
        self.parsed = parsed
        self.shares = bool(parsed.anchored or parsed.as_written)
        self.final: dict[Node, Node] = {}  # what each anchor holds in the new text, so far
        self.placed: set[Entry | Collection] = set()

    def node(self, node: Node, in_flow: bool = False) -> Node:
        if not isinstance(node, Collection) or (node.parsed is node and not self.shares):
            return node
        original = node.parsed
        if original in self.placed and self.shares:
            return duplicate(node)
        in_flow = in_flow or self.parsed.stays_in_flow(node)
        written = self.parsed.as_written.get(original) if original else None
        self.placed.update([original] if original else ())
        if not isinstance(node, Mapping) or original is None or written is None:
            return node.with_entries([self.entry(entry, in_flow) for entry in node.entries])
        entries = self.with_hidden(node, original, written, in_flow)
        if node is original and tuple(entries) == written:
            return node
        spelled = Mapping(entries, node.start, node.end)
        spelled.origin = node.parsed
        return spelled

    def entry(self, entry: Entry, in_flow: bool) -> Entry:
        parsed = entry.parsed
        if parsed is None:
            return entry.with_value(self.node(entry.value, in_flow))
        # Text cannot move between block and flow style, so its anchors and comments stay behind.
        if parsed in self.placed or (parsed in self.parsed.flow_entries) != in_flow:
            return Entry(entry.key, duplicate(entry.value))
        self.placed.add(parsed)
        if parsed.value_start != parsed.value.start:
            anchor = self.final.get(parsed.value)
            if anchor is not None and same(anchor, entry.value):
                return parsed.with_key(entry.key)
            return entry.with_value(duplicate(entry.value))
        value = self.node(entry.value, in_flow)
        if parsed.value in self.parsed.anchored and _keeps_anchor(parsed.value, value):
            self.final[parsed.value] = entry.value
        return entry.with_value(value)

    def with_hidden(
        self, node: Mapping, original: Collection, written: tuple[Entry, ...], in_flow: bool
    ) -> list[Entry]:
        """A mapping's entries, with its merge keys and the duplicates that its own keys override."""
        keys = {entry.key for entry in node.entries}
        staying = {entry.key for entry in node.entries if entry.parsed in written}
        merges = [entry for entry in written if merged_mappings(entry)]
        inherited = self.inherited(merges)
        hidden = [entry for entry in written if entry not in original.entries and entry.key in staying]
        if inherited is not None and keys >= inherited.keys():
            hidden = sorted(hidden + merges, key=lambda entry: entry.start)
        else:
            inherited = {}
        entries = []
        for entry in node.entries:
            is_own = entry.parsed in written
            if not is_own and entry.key in inherited and same(inherited[entry.key], entry.value):
                continue
            # An override goes after the merge key, since go-yaml lets whichever comes last win.
            while hidden and (hidden[0].start < entry.start if is_own else entry.key in inherited):
                entries.append(self.hidden(hidden.pop(0), in_flow))
            entries.append(self.entry(entry, in_flow))
        return entries + [self.hidden(entry, in_flow) for entry in hidden]

    def hidden(self, entry: Entry, in_flow: bool) -> Entry:
        """A merge key's aliases stay even where their anchors changed: the overrides make up for that."""
        return entry if merged_mappings(entry) and not _is_inline(entry) else self.entry(entry, in_flow)

    def inherited(self, merges: list[Entry]) -> dict[str | None, Node] | None:
        """The fields that these merge keys bring in from the new text, or None if an anchor is gone."""
        fields: dict[str | None, Node] = {}
        for merge in merges:
            for mapping in merged_mappings(merge):
                source = mapping if _is_inline(merge) else self.final.get(mapping)
                if not isinstance(source, Mapping):
                    return None
                for entry in source.entries:
                    fields.setdefault(entry.key, entry.value)
        return fields


def _is_inline(merge: Entry) -> bool:
    return merge.value_start == merge.value.start and not isinstance(merge.value, Sequence)


def _keeps_anchor(old: Node, new: Node) -> bool:
    """Whether the writers edit the old value where it stands."""
    if isinstance(old, Collection) and isinstance(new, Collection):
        return new is old or (new.parsed is old and bool(new.entries and old.entries))
    return new is old or (isinstance(old, Scalar) and isinstance(new, Scalar) and new.start == NOWHERE)
