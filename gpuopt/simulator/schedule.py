"""An order for the blocks of a region in which threads that part at a branch meet again as early as they can.

A block comes after all that lead to it, and a loop is one item, so that all that follows it comes after its blocks.
"""

from __future__ import annotations

from gpuopt.ir import Block, Region


class Loop:
    def __init__(self, blocks: list[Block]) -> None:
        """`blocks` are strongly connected, and the first is where the loop is entered."""
        self.head = blocks[0]
        self.rest = _items(blocks[1:])


def _reverse_postorder(entry: Block) -> list[Block]:
    order, seen, path = [], {entry}, [(entry, list(entry.successors))]
    while path:
        block, successors = path[-1]
        if not successors:
            order.append(block)
            path.pop()
        elif (following := successors.pop()) not in seen:
            seen.add(following)
            path.append((following, list(following.successors)))
    return order[::-1]


def _items(blocks: list[Block]) -> list[Block | Loop]:
    """The strongly connected components of `blocks`, which are in reverse postorder (Kosaraju's algorithm)."""
    position = {block: number for number, block in enumerate(blocks)}
    left = set(blocks)
    items: list[Block | Loop] = []
    for head in blocks:
        if head in left:
            left.remove(head)
            component = [head]
            for block in component:
                sources = left.intersection(block.predecessors)
                left -= sources
                component += sources
            is_loop = len(component) > 1 or head in head.successors
            items.append(Loop(sorted(component, key=position.__getitem__)) if is_loop else head)
    return items


def block_order(region: Region) -> list[Block | Loop]:
    """The blocks that can be reached."""
    return _items(_reverse_postorder(region.entry))
