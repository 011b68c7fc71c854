cmake_minimum_required(VERSION 3.22)
project(ocl2c VERSION 0.1.0 LANGUAGES C DESCRIPTION "Translates OpenCL C kernels into SIMD and OpenMP C")

option(OCL2C_SANITIZE "Build everything, generated code included, with ASan and UBSan" OFF)
option(OCL2C_WERROR "Treat compiler warnings as errors" OFF)
option(BUILD_TESTING "Build the tests" ON)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release or RelWithDebInfo" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${OCL2C_WERROR})
add_compile_options(-Wall -Wextra)
if(OCL2C_SANITIZE)
    set(OCL2C_SANITIZER_FLAGS -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_compile_options(${OCL2C_SANITIZER_FLAGS})
    add_link_options(${OCL2C_SANITIZER_FLAGS})
endif()

include(cmake/LibClang.cmake)
include(cmake/EmbedLibrary.cmake)
find_package(OpenMP REQUIRED)
find_package(Threads REQUIRED)

file(GLOB runtime_sources CONFIGURE_DEPENDS runtime/*.c)
add_library(ocl2c_runtime STATIC ${runtime_sources})
set_target_properties(ocl2c_runtime PROPERTIES
    OUTPUT_NAME ocl2c ARCHIVE_OUTPUT_DIRECTORY lib POSITION_INDEPENDENT_CODE ON)
target_include_directories(ocl2c_runtime PUBLIC include)
target_link_libraries(ocl2c_runtime PUBLIC OpenMP::OpenMP_C Threads::Threads m)

file(GLOB_RECURSE translator_sources CONFIGURE_DEPENDS translator/*.c)
list(FILTER translator_sources EXCLUDE REGEX "/cli/main\\.c$")
add_library(ocl2c_translator STATIC ${translator_sources})
ocl2c_embed_library(ocl2c_translator)
target_include_directories(ocl2c_translator PUBLIC translator include)
target_compile_definitions(ocl2c_translator PUBLIC
    _GNU_SOURCE OCL2C_CLANG="${OCL2C_CLANG}" OCL2C_VERSION="${PROJECT_VERSION}")
target_link_libraries(ocl2c_translator PUBLIC ocl2c_libclang Threads::Threads m)

add_subdirectory(harness)

add_executable(ocl2c translator/cli/main.c)
set_target_properties(ocl2c PROPERTIES RUNTIME_OUTPUT_DIRECTORY bin INSTALL_RPATH_USE_LINK_PATH ON)
target_link_libraries(ocl2c PRIVATE ocl2c_harness ocl2c_translator)

include(cmake/Install.cmake)
add_subdirectory(python)
if(BUILD_TESTING AND NOT SKBUILD)
    enable_testing()
    add_subdirectory(tests)
endif()
