if(TARGET ocl2c_python)
    ocl2c_add_pytest(bench test_bench.py UNSANITIZED)
    set_property(TEST bench APPEND PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endif()
