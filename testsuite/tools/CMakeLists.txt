# Programs that the rewriter's end-to-end tests use. They are not installed.
foreach(name generate extents)
    add_executable(opari-${name} ${name}.c)
    target_link_libraries(opari-${name} PRIVATE opari_rewrite)
    opari_warnings(opari-${name})
endforeach()
