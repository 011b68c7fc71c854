# Finds the newest libclang, 17 or later, and the clang program of the same installation.
# Defines the target ocl2c_libclang, OCL2C_CLANG and OCL2C_CLANG_MAJOR. -DOCL2C_LLVM=PREFIX chooses an installation.

file(GLOB llvm_prefixes /usr/lib/llvm-* /usr/lib/llvm/* /usr/lib64/llvm*)
list(SORT llvm_prefixes COMPARE NATURAL ORDER DESCENDING)
foreach(prefix IN LISTS CMAKE_PREFIX_PATH llvm_prefixes CMAKE_SYSTEM_PREFIX_PATH)
    if(NOT OCL2C_LLVM AND EXISTS ${prefix}/include/clang-c/Index.h)
        execute_process(COMMAND ${prefix}/bin/clang -dumpversion
            OUTPUT_VARIABLE version OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
        if(version VERSION_GREATER_EQUAL 17)
            set(OCL2C_LLVM ${prefix} CACHE PATH "The LLVM installation that holds libclang and clang" FORCE)
        endif()
    endif()
endforeach()
if(NOT OCL2C_LLVM)
    message(FATAL_ERROR "ocl2c needs libclang 17 or later and its clang. On Debian, run scripts/install-packages; "
        "elsewhere, pass -DOCL2C_LLVM=PREFIX.")
endif()

find_program(OCL2C_CLANG clang PATHS ${OCL2C_LLVM}/bin NO_DEFAULT_PATH NO_CACHE REQUIRED)
find_library(libclang clang PATHS ${OCL2C_LLVM}/lib ${OCL2C_LLVM}/lib64 NO_DEFAULT_PATH NO_CACHE REQUIRED)
add_library(ocl2c_libclang UNKNOWN IMPORTED)
set_target_properties(ocl2c_libclang PROPERTIES
    IMPORTED_LOCATION ${libclang} INTERFACE_INCLUDE_DIRECTORIES ${OCL2C_LLVM}/include)
execute_process(COMMAND ${OCL2C_CLANG} -dumpversion OUTPUT_VARIABLE version)
string(REGEX MATCH "^[0-9]+" OCL2C_CLANG_MAJOR "${version}")
