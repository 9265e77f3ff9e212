from gpuopt.ir.interned cimport intern, spelling
