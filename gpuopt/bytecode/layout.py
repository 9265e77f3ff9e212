"""The numbers that the format fixes: its versions, its sections, and the bits that say which parts an op has."""

PRODUCER = "gpuopt"
PADDING = b"\xcb"

# The first version in which...
DIALECT_VERSIONS = 1  # a dialect may have a version of its own
NESTED_SECTIONS = 2  # the regions of an isolated op are a section
USE_ORDERS = 3  # the order of a value's uses may be given
OPTIONAL_LOCATIONS = 4  # a block argument may have no location, and the op names are counted
NATIVE_PROPERTIES = 5  # properties are apart from attributes
SPARSE_SEGMENTS = 6  # the sizes of segments are numbers, and no attribute

STRINGS, DIALECTS, ATTRIBUTES, ATTRIBUTE_SIZES, IR, RESOURCES, RESOURCE_SIZES, DIALECT_VERSION, PROPERTIES = range(9)
IS_ALIGNED = 0x80  # in a section's first byte

HAS_ATTRIBUTES, HAS_RESULTS, HAS_OPERANDS, HAS_SUCCESSORS = 1, 2, 4, 8
HAS_REGIONS, HAS_USE_ORDERS, HAS_PROPERTIES = 16, 32, 64

BLOB, BOOLEAN, STRING = range(3)  # the kinds of resource
