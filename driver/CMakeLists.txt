file(GLOB sources CONFIGURE_DEPENDS *.c)

# Builds the driver as `name`. Its functions have the loader's names too, so -Bsymbolic keeps its calls at home.
function(ocl2c_add_driver name)
    set(exports ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
    add_library(${name} MODULE ${ARGN})
    target_compile_definitions(${name} PRIVATE _GNU_SOURCE OCL2C_VERSION="${PROJECT_VERSION}")
    target_link_options(${name} PRIVATE LINKER:--version-script=${exports},-Bsymbolic,-z,nodelete)
    set_target_properties(${name} PROPERTIES LINK_DEPENDS ${exports})
endfunction()

ocl2c_add_driver(ocl2c_icd ${sources})
target_link_libraries(ocl2c_icd PRIVATE ocl2c_host ocl2c_runtime)
set_target_properties(ocl2c_icd PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
