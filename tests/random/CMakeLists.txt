if(TARGET ocl2c_python AND NOT OCL2C_SANITIZE)
    ocl2c_add_test(random.kernels COMMAND ${OCL2C_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/compare.py --count 50 --shrink 20)
    set_property(TEST random.kernels APPEND PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endif()
