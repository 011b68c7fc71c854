ocl2c_add_pytest(passes test_passes.py)
