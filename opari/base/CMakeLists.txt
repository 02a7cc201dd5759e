opari_component(base)
target_compile_definitions(opari_base PUBLIC OPARI_VERSION="${PROJECT_VERSION}")
