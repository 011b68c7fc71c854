if(NOT TARGET ocl2c_python OR OCL2C_SANITIZE)
    return()
endif()

ocl2c_add_test(random.kernels COMMAND ${OCL2C_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/compare.py
    --count 300 --batch 30 --every-optimisation --shrink 20)
ocl2c_add_test(random.races COMMAND ${OCL2C_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/races.py --count 100)
ocl2c_add_pytest(random.harness test_compare.py)
set_property(TEST random.kernels random.races random.harness APPEND PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
