#!/usr/bin/env python3
"""Print a workload with an attribute on each op of arithmetic that no other op has.

usage: tag_ops.py FILE
"""

import itertools
import re
import sys
from pathlib import Path

if len(sys.argv) != 2:
    sys.exit(__doc__)
ids, before_types = itertools.count(), r"= (?:arith|math)\.(?!constant)[^:\n]* (?=:)"
sys.stdout.write(re.sub(before_types, lambda op: f"{op[0]}{{id = {next(ids)} : i64}} ", Path(sys.argv[1]).read_text()))
