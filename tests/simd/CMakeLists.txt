# These choose their own sanitizers.
ocl2c_add_pytest(simd test_simd.py UNSANITIZED)
ocl2c_add_pytest(simd.targets test_targets.py UNSANITIZED)
