# The runtime under other compilers, OpenMP libraries, settings and CPUs than those of unit/.
ocl2c_add_pytest(runtime test_builds.py UNSANITIZED)
