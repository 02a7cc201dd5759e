cmake_minimum_required(VERSION 3.18)
project(Sum LANGUAGES C)
find_package(OpenMP REQUIRED)
find_package(Opari 1.0 REQUIRED)

add_library(sum STATIC sum.c)
target_link_libraries(sum OpenMP::OpenMP_C)
opari_instrument(sum ${OPTIONS})

add_executable(program main.c)
target_link_libraries(program PRIVATE sum)
