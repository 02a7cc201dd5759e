opari_component(table opari_base PkgConfig::JANSSON m)
