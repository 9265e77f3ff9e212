from gpuopt.parser.machine cimport Machine

cdef _binary(Machine p, str kind, lhs, rhs)
