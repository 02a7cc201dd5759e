opari_add_folders()

# Each file NAME_command.c defines the subcommand `const Command NAME_command`.
file(GLOB command_files CONFIGURE_DEPENDS */*_command.c)
list(TRANSFORM command_files REPLACE ".*/(.*)\\.c$" "COMMAND(\\1)\n" OUTPUT_VARIABLE commands)
list(SORT commands)
string(JOIN "" commands ${commands})
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/commands.def CONTENT "${commands}")

get_property(components GLOBAL PROPERTY OPARI_COMPONENTS)
add_executable(opari main.c)
target_link_libraries(opari PRIVATE ${components})
opari_warnings(opari)
install(TARGETS opari DESTINATION bin)
