# Each NAME_test.c is one CUnit program. The other C files here are helpers that all may use.
pkg_check_modules(CUNIT REQUIRED IMPORTED_TARGET cunit)
get_property(components GLOBAL PROPERTY OPARI_COMPONENTS)

file(GLOB tests CONFIGURE_DEPENDS *_test.c)
file(GLOB helpers CONFIGURE_DEPENDS *.c)
list(FILTER helpers EXCLUDE REGEX "_test\\.c$")

add_library(unit_helpers STATIC ${helpers})
target_link_libraries(unit_helpers PUBLIC PkgConfig::CUNIT ${components})
target_compile_definitions(unit_helpers PUBLIC TESTSUITE_DIR="${PROJECT_SOURCE_DIR}/testsuite")
set_target_properties(unit_helpers PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

foreach(source IN LISTS tests)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE unit_helpers)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    string(REGEX REPLACE "_test$" "" short ${name})
    add_test(NAME unit/${short} COMMAND ${name})
endforeach()
