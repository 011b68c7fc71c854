# Kernels at the edges of what the analyses must get right, each against its known result.
if(NOT TARGET ocl2c_python OR OCL2C_SANITIZE)
    return()
endif()

foreach(name IN ITEMS aliasing barriers calls facts initialisers long_computations packs pointers ranges waiting)
    ocl2c_add_pytest(semantics.${name} test_${name}.py)
endforeach()

get_directory_property(tests TESTS)
set_property(TEST ${tests} APPEND PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
