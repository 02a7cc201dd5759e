cmake_minimum_required(VERSION 3.18)
project(Sums C Fortran)

add_compile_options(-fopenmp)
add_executable(program main.f90 sums.F90 rounds.c)
target_include_directories(program PRIVATE parts)
target_link_options(program PRIVATE -fopenmp)
