#!/usr/bin/env bash
# The runtime is linked into whatever needs it, and nothing else.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

compile_sources() {
    copy_sources
    opari-cc "${1:-gcc}" -fopenmp -fPIC "${@:2}" -c src/main.c src/sum.c src/serial.c
}

test_link_lines() {
    compile_sources
    local options
    for options in -fopenmp -lgomp '-Wl,--as-needed -lgomp' '-fopenmp -no-pie -fuse-ld=gold' \
        '-fopenmp -static' '-fopenmp -static-pie' '-fopenmp -Wl,-z,defs,--gc-sections' \
        '-nodefaultlibs -lgomp -lc -Wl,-Bstatic' \
        '-static -nodefaultlibs -Wl,--start-group -lgomp -lc -lgcc -lgcc_eh -Wl,--end-group'; do
        # shellcheck disable=SC2086 # several words
        expect_status 0 opari-cc gcc main.o sum.o $options -o app
        expect_visits parallel 4 "$PWD/app"
    done
}

test_link_time_optimisation() {
    for cc in gcc clang; do
        compile_sources $cc -O1 -flto
        opari-cc $cc -O1 -flto -fopenmp main.o sum.o -o app
        expect_visits parallel 4 "$PWD/app"
    done
}

test_archives_that_only_the_linker_finds() {
    compile_sources
    ar rc libsum.a sum.o
    ar rcT libthin.a sum.o
    for library in '-L. -lsum' libthin.a -Wl,libsum.a; do
        # shellcheck disable=SC2086 # several words
        expect_status 0 opari-cc gcc -fopenmp serial.o $library -o app
        expect_equal "$(cat err)" ""
        expect_visits parallel 2 "$PWD/app"
    done
    opari-cc gcc -fopenmp -shared -Wl,--whole-archive -L. -lsum -Wl,--no-whole-archive -o libwhole.so
    gcc serial.o "$PWD/libwhole.so" -o app
    expect_visits parallel 2 "$PWD/app"
}

test_partial_links_leave_the_runtime_out() {
    compile_sources
    opari-cc gcc -nostdlib -no-pie -Wl,-r main.o -o part.o
    opari-cc gcc -r part.o sum.o -o both.o
    nm both.o >symbols
    expect_match symbols 'U pomp_parallel_fork'
    opari-cc gcc -fopenmp both.o -o app
    expect_visits parallel 4 "$PWD/app"
}

test_a_program_and_its_libraries_make_one_run() {
    compile_sources
    opari-cc gcc -fopenmp -shared sum.o -o libsum.so
    opari-cc gcc -fopenmp main.o "$PWD/libsum.so" -o app
    expect_visits parallel 4 "$PWD/app"
    opari-cc gcc serial.o "$PWD/libsum.so" -o app
    readelf -d app >dynamic
    expect_no_match dynamic 'pomp|PATH'
    expect_visits parallel 2 "$PWD/app"
}

test_plugins_of_a_plain_host_make_one_run() {
    compile_sources
    opari-cc gcc -fopenmp -shared sum.o -o first.so
    cp first.so second.so
    # libgomp cannot be unloaded once it has threads, with or without Opari.
    gcc "$PROGRAMS/host.c" -Wl,--no-as-needed -lgomp -ldl -o host
    expect_visits parallel 6 "$PWD/host" "$PWD"/{first,second,first}.so
}

test_another_library_can_stand_in_for_the_runtime() {
    compile_sources
    opari-cc gcc -fopenmp sum.o serial.o "$ROOT/samples/printer/printer.c" -o app
    readelf -d app >dynamic
    expect_no_match dynamic 'NEEDED.*pomp'
    ./app >events
    expect_match events '^1 parallel_begin parallel sum.c:6$'
}

test_config_gives_flags_for_building_by_hand() {
    copy_sources
    opari src/sum.c src/sum.mod.c
    eval "gcc -fopenmp $(opari config --cflags) -c src/sum.mod.c src/serial.c"
    eval "gcc -fopenmp sum.mod.o serial.o $(opari config --libs) -o app"
    expect_visits parallel 2 "$PWD/app"
    eval "gcc -fopenmp sum.mod.o serial.o $(opari config --libs --static) -o app"
    expect_match app 'POMP_DIR'
    expect_visits parallel 2 "$PWD/app"
    expect_equal "$(opari config --prefix)" "$(realpath "$OPARI_BUILD")"
}

run_tests "$@"
