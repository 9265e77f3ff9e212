"""An order for the blocks of a region in which threads that part at a branch meet again as early as they can.

A block comes after all that lead to it, and a loop is one item, which is repeated until no thread is left in it.
"""

from __future__ import annotations

from gpuopt.ir import Block, Region, Value


class Loop:
    def __init__(self, blocks: list[Block]) -> None:
        """`blocks` are strongly connected, and the first is where the loop is entered."""
        self.blocks = frozenset(blocks)
        self.items: list[Block | Loop] = [blocks[0], *_items(blocks[1:])]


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


def _is_used_elsewhere(value: Value, region: Region) -> bool:
    def block_in_region(block: Block | None) -> Block | None:
        while block and block.parent is not region:
            block = block.parent_op.parent if block.parent_op else None
        return block

    return any(block_in_region(user.parent) is not value.block for user in value.users)


class Schedule:
    def __init__(self, region: Region) -> None:
        blocks = _reverse_postorder(region.entry)
        self.items = _items(blocks)
        # The results that threads waiting in another block may still need when a block runs again.
        self.escaping = {
            block: [value for op in block.ops for value in op.results if _is_used_elsewhere(value, region)]
            for block in blocks
        }
