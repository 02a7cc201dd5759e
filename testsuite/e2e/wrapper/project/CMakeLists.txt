cmake_minimum_required(VERSION 3.18)
project(app C CXX)
find_package(OpenMP REQUIRED)

add_library(sum STATIC sum.c)
target_link_libraries(sum PRIVATE OpenMP::OpenMP_C)
add_library(count SHARED count.cpp)
target_link_libraries(count PUBLIC OpenMP::OpenMP_CXX)
add_executable(app main.cpp)
target_link_libraries(app sum count)
target_precompile_headers(app PRIVATE count.h)

set_target_properties(app PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
install(TARGETS app count)
