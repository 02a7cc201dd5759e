add_executable(opari-play player.c script.c mpi_steps.c)
# The player finds most of the runtime's functions by name, and replaces two of the C library's.
set_target_properties(opari-play PROPERTIES ENABLE_EXPORTS ON)
target_link_libraries(opari-play PRIVATE opari-pomp PkgConfig::GLIB m pthread ${CMAKE_DL_LIBS})
opari_warnings(opari-play)
