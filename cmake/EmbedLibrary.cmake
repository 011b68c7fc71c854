# Preprocesses each translator/library/*.cl and links the texts into `target` as library_files[].
function(ocl2c_embed_library target)
    file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/translator/library/*.cl)
    file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/translator/library/*.h)
    set(directory ${PROJECT_BINARY_DIR}/library)
    foreach(source IN LISTS sources)
        cmake_path(GET source FILENAME name)
        string(MAKE_C_IDENTIFIER "ocl2c_library_${name}" symbol)
        add_custom_command(OUTPUT ${directory}/${name}
            COMMAND ${OCL2C_CLANG} -E -P -x cl -cl-std=CL2.0 --target=spir64 -cl-no-stdinc
                -Xclang -finclude-default-header -Xclang -fdeclare-opencl-builtins ${source} -o ${directory}/${name}
            DEPENDS ${source} ${headers} VERBATIM)
        list(APPEND texts ${directory}/${name})
        string(APPEND definitions "EMBED(${symbol}, \"${directory}/${name}\");\n")
        string(APPEND rows "    {\"${name}\", ${symbol}},\n")
    endforeach()
    list(LENGTH sources count)
    configure_file(${PROJECT_SOURCE_DIR}/cmake/library.c.in ${directory}/library.c @ONLY)
    set_source_files_properties(${directory}/library.c PROPERTIES OBJECT_DEPENDS "${texts}")
    target_sources(${target} PRIVATE ${directory}/library.c ${texts})
endfunction()
