"""The numbered nodes of a module's metadata. Each method returns what refers to a node: `!3`."""

from __future__ import annotations

from gpuopt.targets.llvm_ir.spelling import listed


class Nodes:
    def __init__(self) -> None:
        self._texts: dict[str, str] = {}
        self._known: dict[object, str] = {}  # by a node's text, or by the identity of a distinct one

    def reserve(self) -> str:
        """A node that can be referred to before it is defined."""
        node = f"!{len(self._texts)}"
        self._texts[node] = ""
        return node

    def define(self, node: str, text: str) -> None:
        self._texts[node] = text

    def unique(self, text: str, identity: object = None) -> str:
        node = self._known.get(identity or text)
        if node is None:
            node = self._known[identity or text] = self.reserve()
            self.define(node, text)
        return node

    def tuple(self, *items: object) -> str:
        return self.unique(f"!{{{listed(items)}}}")

    def distinct(self, identity: object, *items: object) -> str:
        """A tuple that is merged with no other."""
        return self.unique(f"distinct !{{{listed(items)}}}", identity)

    def with_itself(self, identity: object, *items: object) -> str:
        """A distinct tuple whose first item is the tuple itself."""
        return self.distinct(identity, f"!{len(self._texts)}", *items)

    def text(self) -> str:
        return "\n".join([f"{node} = {text}" for node, text in self._texts.items()])
