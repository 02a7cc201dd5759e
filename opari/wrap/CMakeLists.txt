pkg_check_modules(LIBELF REQUIRED IMPORTED_TARGET libelf)
opari_component(wrap opari_base opari_rewrite PkgConfig::LIBELF)

configure_file(uncached.h.in ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/opari/uncached.h COPYONLY)
install(FILES ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/opari/uncached.h DESTINATION lib/opari)

function(opari_script name template)
    configure_file(${template} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name} @ONLY)
    install(PROGRAMS ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name} DESTINATION bin)
endfunction()

# Makes the script NAME, which wraps DEFAULT unless its first argument or VARIABLE names a compiler.
function(opari_wrapper_script name variable default)
    set(default_compiler "\${${variable}:-${default}}")
    opari_script(${name} wrapper.sh.in)
endfunction()

function(opari_archiver_scripts compiler prefix)
    foreach(tool ${prefix}-ar ${prefix}-ranlib)
        opari_script(opari-${tool} archiver.sh.in)
    endforeach()
endfunction()

opari_wrapper_script(opari-cc OPARI_CC cc)
opari_wrapper_script(opari-c++ OPARI_CXX c++)
opari_wrapper_script(opari-fc OPARI_FC gfortran)
opari_archiver_scripts(gcc gcc)
opari_archiver_scripts(clang llvm)
