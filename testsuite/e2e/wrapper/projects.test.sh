#!/usr/bin/env bash
# An unchanged project builds with only CC and CXX set, under each build system.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

# The project has a C archive, a C++ shared library and a program: three parallel regions in all.
copy_project() {
    mkdir 'the project'
    cp "$HERE"/project/* "$PROGRAMS"/sum.[ch] 'the project'
}

# expect_rebuilt OBJECT BUILD_COMMAND...: it has nothing to do until a header of the object changes.
expect_rebuilt() {
    local object=$1 before
    shift
    before=$(stat -c %y "$object")
    expect_status 0 "$@"
    expect_equal "$(stat -c %y "$object")" "$before" "the time of $object"
    touch -d '+1 minute' ./*project/sum.h
    expect_status 0 "$@"
    [[ $(stat -c %y "$object") != "$before" ]] || fail "$object was not rebuilt"
}

test_make() {
    copy_project
    local build=(make -j4 -C 'the project' 'CC=opari-cc gcc' 'CXX=opari-cc g++')
    expect_status 0 "${build[@]}"
    expect_equal "$(cat err)" ""
    expect_visits parallel 6 "$PWD/the project/app"
    expect_rebuilt 'the project/sum.o' "${build[@]}"
}

test_cmake_with_makefiles_and_gcc() {
    copy_project
    CC=opari-cc CXX=opari-c++ expect_status 0 cmake -S 'the project' -B build \
        -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON
    expect_match out 'CXX compiler identification is GNU'
    expect_status 0 cmake --build build --parallel 4
    expect_visits parallel 6 "$PWD/build/app"
    expect_rebuilt build/CMakeFiles/sum.dir/sum.c.o cmake --build build --target sum
    expect_status 0 cmake --install build --prefix installed
    rm -r build
    expect_visits parallel 6 "$PWD/installed/bin/app"
}

test_cmake_with_ninja_and_clang() {
    copy_project
    CC='opari-cc clang' CXX='opari-cc clang++' expect_status 0 cmake -S 'the project' -B build -G Ninja
    expect_match out 'CXX compiler identification is Clang'
    expect_status 0 ninja -C build
    expect_visits parallel 6 "$PWD/build/app"
    expect_rebuilt build/CMakeFiles/sum.dir/sum.c.o ninja -C build sum
}

test_autotools_with_libtool() {
    copy_project
    mv 'the project' project # Automake allows no blank there
    rm project/Makefile
    expect_status 0 autoreconf --install project
    mkdir build
    (cd build && expect_status 0 ../project/configure CC='opari-cc gcc' CXX=opari-c++ "--prefix=$OLDPWD/installed")
    expect_match build/out 'dependency style of opari-cc gcc... gcc3'
    expect_match build/out 'option to support OpenMP... -fopenmp'
    expect_status 0 make -C build -j4 install
    expect_visits parallel 6 "$PWD/build/app"
    expect_visits parallel 6 "$PWD/installed/bin/app"
    expect_rebuilt build/sum.lo make -C build sum.lo
}

test_meson() {
    copy_project
    CC='opari-cc gcc' CXX=opari-c++ expect_status 0 meson setup build 'the project'
    expect_status 0 ninja -C build
    expect_visits parallel 6 "$PWD/build/app"
    expect_rebuilt build/libsum.a.p/sum.c.o ninja -C build libsum.a
}

run_tests "$@"
