# The Python package. A wheel gets copies of its parts; a plain build links them into build/python/ocl2c, which
# PYTHONPATH=build/python then imports with the translator and headers of the moment.

if(SKBUILD)
    find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
else()
    find_program(OCL2C_PYTHON python3 HINTS /usr/bin DOC "The Python for build/python and for the tests")
    set(Python_EXECUTABLE ${OCL2C_PYTHON})
    find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module)
    if(NOT Python_FOUND)
        message(STATUS "Python's headers are not installed, so the Python package is left out")
        return()
    endif()
endif()

file(GLOB native_sources CONFIGURE_DEPENDS native/*.c)
Python_add_library(ocl2c_python MODULE WITH_SOABI ${native_sources})
set_target_properties(ocl2c_python PROPERTIES
    OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ocl2c C_VISIBILITY_PRESET hidden)
target_compile_definitions(ocl2c_python PRIVATE OCL2C_VERSION="${PROJECT_VERSION}")
target_link_libraries(ocl2c_python PRIVATE ocl2c_host ocl2c_runtime)
target_link_options(ocl2c_python PRIVATE LINKER:--exclude-libs,ALL)

if(SKBUILD)
    install(TARGETS ocl2c_python DESTINATION ocl2c)
    ocl2c_install_command(ocl2c)
    return()
endif()

set(package ${CMAKE_CURRENT_BINARY_DIR}/ocl2c)
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS ocl2c/*.py ocl2c/*.pyi ocl2c/py.typed)
set(folders bin include lib libexec)
list(TRANSFORM folders PREPEND ${PROJECT_BINARY_DIR}/)
foreach(part IN LISTS modules folders)
    cmake_path(GET part FILENAME name)
    file(CREATE_LINK ${part} ${package}/${name} SYMBOLIC)
endforeach()
