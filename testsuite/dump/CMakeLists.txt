add_executable(opari-dump dump.c)
target_link_libraries(opari-dump PRIVATE opari_format PkgConfig::GLIB)
opari_warnings(opari-dump)
