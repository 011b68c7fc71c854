file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
foreach(page IN LISTS pages)
    cmake_path(GET page STEM name)
    ocl2c_add_test(docs.${name} UNSANITIZED
        COMMAND ${OCL2C_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/run_page.py ${page} ${PROJECT_BINARY_DIR})
endforeach()
ocl2c_add_pytest(docs.runner test_run_page.py UNSANITIZED)
