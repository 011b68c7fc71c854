ocl2c_add_pytest(bad_input.sources test_sources.py)
ocl2c_add_pytest(bad_input.limits test_limits.py UNSANITIZED)
ocl2c_add_test(bad_input.mutations COMMAND ${OCL2C_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/mutate.py --count 30)
ocl2c_add_test(bad_input.growth UNSANITIZED
    COMMAND ${OCL2C_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/growth.py --lines 50 --no-timing)

if(TARGET ocl2c_python)
    ocl2c_add_pytest(bad_input.launches test_launches.py UNSANITIZED)
    if(TEST bad_input.launches)
        set_property(TEST bad_input.launches APPEND PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
    endif()
endif()
