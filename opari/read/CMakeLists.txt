pkg_check_modules(LIBDW REQUIRED IMPORTED_TARGET libdw)
opari_component(read opari_format opari_table PkgConfig::LIBDW m)
