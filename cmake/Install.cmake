# What gets installed. The build tree has the same layout, so the command finds its files the same way in both.

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/ocl2c)
file(CREATE_LINK bin/ocl2c ${PROJECT_BINARY_DIR}/ocl2c SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/runtime ${PROJECT_BINARY_DIR}/share/ocl2c/runtime SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/harness ${PROJECT_BINARY_DIR}/share/ocl2c/harness SYMBOLIC)

# The command and all that it reads, under `prefix`.
function(ocl2c_install_command prefix)
    install(TARGETS ocl2c DESTINATION ${prefix}/bin)
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ocl2c DESTINATION ${prefix}/include)
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/runtime ${PROJECT_SOURCE_DIR}/harness DESTINATION ${prefix}/share/ocl2c
        OPTIONAL PATTERN CMakeLists.txt EXCLUDE)
endfunction()
