# Each description under kernels/ is a test: both paths against every device recorded here, and against live PoCL.

set(live_devices)
if(EXISTS /etc/OpenCL/vendors/pocl.icd AND NOT OCL2C_SANITIZE)
    set(live_devices --driver pocl.icd --device all)
endif()

file(GLOB_RECURSE descriptions CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/kernels/*.launch)
foreach(description IN LISTS descriptions)
    cmake_path(GET description STEM name)
    ocl2c_add_test(golden.${name} COMMAND
        ocl2c check ${description} --with-scalar --brief --goldens ${CMAKE_CURRENT_SOURCE_DIR} ${live_devices})
endforeach()

# CTest shows a passing test's name alone, so the name has to say it.
file(GLOB goldens CONFIGURE_DEPENDS */*.golden)
foreach(golden IN LISTS goldens)
    file(STRINGS ${golden} is_from_gpu REGEX "^type gpu$" LIMIT_COUNT 1)
    if(is_from_gpu)
        return()
    endif()
endforeach()
ocl2c_add_test(golden.NO_GPU_GOLDENS_ARE_RECORDED COMMAND sh -c "exit 77")
