opari_component(analyze opari_read opari_table ${CMAKE_DL_LIBS})
add_subdirectory(transport)
