ocl2c_add_pytest(exec test_exec.py UNSANITIZED)
