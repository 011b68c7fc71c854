# Each unit/*.c is a Check program. Each other folder with a CMakeLists.txt adds its own tests.

# Adds a test whose environment names the command (OCL2C) and the flags that generated C must be built with
# (OCL2C_CFLAGS). A test marked UNSANITIZED is disabled in a sanitizer build.
function(ocl2c_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 test UNSANITIZED "" COMMAND)
    list(JOIN OCL2C_SANITIZER_FLAGS " " flags)
    set(environment
        OCL2C=${PROJECT_BINARY_DIR}/bin/ocl2c "OCL2C_CFLAGS=${flags}" OCL2C_CLANG=${OCL2C_CLANG}
        OCL2C_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache OMP_WAIT_POLICY=passive PYTHONDONTWRITEBYTECODE=1)
    add_test(NAME ${name} COMMAND ${test_COMMAND})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 900 SKIP_RETURN_CODE 77)
    if(test_UNSANITIZED AND OCL2C_SANITIZE)
        set_tests_properties(${name} PROPERTIES DISABLED TRUE)
    endif()
endfunction()

# Runs pytest on a file or folder, named relative to the caller.
function(ocl2c_add_pytest name path)
    cmake_path(ABSOLUTE_PATH path)
    ocl2c_add_test(${name} ${ARGN} COMMAND ${OCL2C_PYTHON} -m pytest -q -ra -p no:cacheprovider ${path})
endfunction()

find_program(OCL2C_PYTHON python3 HINTS /usr/bin DOC "A Python with NumPy and pytest, for the tests")

find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
    pkg_check_modules(check IMPORTED_TARGET check)
endif()
if(NOT check_FOUND)
    message(STATUS "Check is not installed, so the tests are left out")
    return()
endif()

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*.c)
foreach(source IN LISTS unit_tests)
    cmake_path(GET source STEM name)
    add_executable(unit_${name} ${source})
    target_link_libraries(unit_${name} PRIVATE ocl2c_translator ocl2c_runtime PkgConfig::check)
    ocl2c_add_test(unit.${name} COMMAND unit_${name})
endforeach()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(file IN LISTS folders)
    cmake_path(GET file PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
