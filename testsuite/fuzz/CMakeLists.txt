# Each NAME_fuzz.c is a libFuzzer target; the script `run` builds and starts one. In other builds
# the files are only compiled, so that they keep up with the code.
option(OPARI_FUZZ "Link the fuzz targets; needs Clang and -fsanitize=fuzzer-no-link" OFF)
get_property(components GLOBAL PROPERTY OPARI_COMPONENTS)

file(GLOB sources CONFIGURE_DEPENDS *_fuzz.c)
foreach(source IN LISTS sources)
    get_filename_component(name ${source} NAME_WE)
    if(OPARI_FUZZ)
        add_executable(${name} ${source})
        target_link_options(${name} PRIVATE -fsanitize=fuzzer)
    else()
        add_library(${name} OBJECT ${source})
    endif()
    target_link_libraries(${name} PRIVATE ${components})
    opari_warnings(${name})
endforeach()
