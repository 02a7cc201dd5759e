configure_file(include/opari/pomp.h ${PROJECT_BINARY_DIR}/include/opari/pomp.h COPYONLY)
install(FILES include/opari/pomp.h DESTINATION include/opari)
