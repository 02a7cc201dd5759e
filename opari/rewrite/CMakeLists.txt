opari_component(rewrite opari_base opari_grammar opari_table)

file(GLOB rule_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rules/*.rules)
foreach(file IN LISTS rule_files)
    get_filename_component(name ${file} NAME_WE)
    opari_embed(opari_rewrite embedded_${name}_rules ${file})
endforeach()

# Preprocessed source cannot include the API's header, so it gets the header's declarations.
set(header ${PROJECT_SOURCE_DIR}/runtime/include/opari/pomp.h)
set(declarations ${CMAKE_CURRENT_BINARY_DIR}/pomp.i)
add_custom_command(OUTPUT ${declarations} DEPENDS ${header} VERBATIM
                   COMMAND ${CMAKE_C_COMPILER} -E -P -D_OPENMP -x c ${header} -o ${declarations})
opari_embed(opari_rewrite embedded_pomp_declarations ${declarations})
