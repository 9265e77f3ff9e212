"""What an op promises, as bits to join with `|`, and the kinds of memory effect."""

PURE = 1 << 0  # no memory effects
COMMUTATIVE = 1 << 1
CONSTANT = 1 << 2  # yields its `constant()`
IDEMPOTENT = 1 << 3  # f(f(x)) is f(x), or f(x, x) is x
INVOLUTION = 1 << 4  # f(f(x)) is x
ELEMENTWISE = 1 << 5

TERMINATOR = 1 << 6
RETURN_LIKE = 1 << 7

ISOLATED = 1 << 8  # its regions use no value from outside
SINGLE_BLOCK = 1 << 9  # each region has at most one block
NO_TERMINATOR = 1 << 10
NO_REGION_ARGUMENTS = 1 << 11
GRAPH_REGIONS = 1 << 12  # uses need not follow definitions
RECURSIVE_EFFECTS = 1 << 13  # has the effects of the ops in its regions
AFFINE_SCOPE = 1 << 14
ALLOCATION_SCOPE = 1 << 15

SYMBOL = 1 << 16
SYMBOL_TABLE = 1 << 17

SAME_TYPE = 1 << 18  # of all operands and results
SAME_OPERAND_TYPES = 1 << 19
SAME_SHAPE = 1 << 20
SAME_ELEMENT_TYPE = 1 << 21

UNREGISTERED = 1 << 22  # nothing is known of it

READ = 1 << 0
WRITE = 1 << 1
ALLOCATE = 1 << 2
FREE = 1 << 3
