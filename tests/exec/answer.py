"""An OpenCL program that knows nothing of ocl2c: prints VALUE as its kernel sees it. answer.py [SOURCE_START]"""

import os
import sys

import numpy as np
import pyopencl as cl

os.chdir("/")
(platform,) = cl.get_platforms()
context = cl.Context(platform.get_devices())
queue = cl.CommandQueue(context)
source = "".join(sys.argv[1:]) + "\nkernel void answer(global int *out) { *out = VALUE; }"
out = np.zeros(1, np.int32)
buffer = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, out.nbytes)
cl.Program(context, source).build(cache_dir=False).answer(queue, (1,), None, buffer)
cl.enqueue_copy(queue, out, buffer)
print(out[0])
