if(NOT TARGET ocl2c_python)
    return()
endif()

foreach(name IN ITEMS maths integers conversions reals halves work_group sub_groups images)
    ocl2c_add_pytest(builtins.${name} test_${name}.py UNSANITIZED)
endforeach()

get_directory_property(tests TESTS)
set_property(TEST ${tests} APPEND PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
