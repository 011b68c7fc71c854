# What a launch description cannot say: messages, printed text, faults and random programs.
if(NOT TARGET ocl2c_python)
    return()
endif()

ocl2c_add_pytest(language.messages test_messages.py)
foreach(name IN ITEMS checked checked_all debuggers options printf random_jumps vendors)
    ocl2c_add_pytest(language.${name} test_${name}.py UNSANITIZED)
endforeach()

get_directory_property(tests TESTS)
set_property(TEST ${tests} APPEND PROPERTY ENVIRONMENT
    PYTHONPATH=${PROJECT_BINARY_DIR}/python:${PROJECT_SOURCE_DIR}/tests/usage)
