# The host library through its own interface. Each file is a Check program.
foreach(name IN ITEMS programs cache processes tuning)
    add_executable(host_${name} ${name}.c desk.c)
    target_compile_definitions(host_${name} PRIVATE
        PREFIX="${PROJECT_BINARY_DIR}" FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}")
    target_link_libraries(host_${name} PRIVATE ocl2c_host ocl2c_runtime PkgConfig::check)
    add_dependencies(host_${name} ocl2c)
    ocl2c_add_test(host.${name} COMMAND host_${name})
endforeach()
