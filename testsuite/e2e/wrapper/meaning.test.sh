#!/usr/bin/env bash
# Compiling preprocessed text does not change what a program means.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

# expect_same_output COMPILER ARGUMENT...: both builds print the same, and a region is measured.
expect_same_output() {
    "$@" -o plain
    opari-cc "$@" -o wrapped
    expect_visits parallel 2 "$PWD/wrapped"
    expect_equal "$(cat output)" "$(./plain)" "output"
}

test_file_names_and_lines() {
    mkdir 'a "quoted" \folder'
    cp "$PROGRAMS/names.c" 'a "quoted" \folder/café.c'
    for cc in gcc clang; do
        expect_same_output $cc -fopenmp 'a "quoted" \folder/café.c'
        expect_equal "$(opari report --format json run | jq -r '[.regions[].file] | max')" \
            "$PWD"'/a "quoted" \folder/café.c'
    done
}

test_macros_are_expanded_once_and_reach_pragmas() {
    for cxx in g++ clang++; do
        expect_same_output $cxx -O1 -fopenmp "$PROGRAMS/macros.cpp"
        expect_match output '^16 7 6 '
    done
}

test_a_pragma_sees_a_restored_macro() {
    expect_same_output clang -fopenmp "$PROGRAMS/restored-macro.c"
}

test_input_charset_is_applied_once() {
    copy_sources
    printf 'const char word[] = "caf\xe9";\n' >>src/sum.c
    printf '_Static_assert(sizeof "caf\xe9" == 6, "once");\n' | tee -a src/sum.c >>src/serial.c
    expect_same_output gcc -fopenmp -finput-charset=latin1 src/sum.c src/serial.c
}

test_a_list_of_options_for_the_preprocessor() {
    copy_sources
    printf '#ifdef WANTED\nint wanted = 1;\n#endif\n' >>src/sum.c
    expect_same_code sum.o gcc -fopenmp -Wp,-MMD,sum.d,-DWANTED,-P -c src/sum.c
    expect_match wrapped/sum.o wanted
}

test_openmp_given_to_the_preprocessor_alone() {
    copy_sources
    opari-cc clang -Xpreprocessor -fopenmp -c src/sum.c
    opari-cc clang -fopenmp src/serial.c sum.o -o app
    expect_visits parallel 2 "$PWD/app"
}

test_a_pragma_that_changes_predefined_macros() {
    copy_sources
    sed -i '1i #pragma GCC optimize("Ofast")' src/main.c
    cat >>src/main.c <<'END'
_Static_assert(__FAST_MATH__ && sizeof __BASE_FILE__ == sizeof "src/main.c", "as written");
END
    expect_same_code main.o gcc -fopenmp -MMD -c src/main.c
    cat src/sum.c >>src/sum.h
    sed -i '/include/d' src/sum.h
    OPARI_FLAGS='' expect_status 0 opari-cc gcc -fopenmp src/main.c -o app
    expect_match err 'warning: src/sum.h is not measured: it is included by src/main.c'
    expect_visits parallel 2 "$PWD/app"
}

test_without_openmp_only_user_regions_are_measured() {
    for cc in gcc clang; do
        opari-cc $cc "$ROOT/samples/stages/stages.c" -lm -o app
        expect_visits user 3 "$PWD/app" 1000
        expect_equal "$(visits run parallel)" 0
    done
}

test_the_header_is_found_and_pomp_is_defined() {
    copy_sources
    printf '#ifndef _POMP\n#error\n#endif\n#include <opari/pomp.h>\n' >>src/sum.h
    sed -i 's/^    return/    pomp_off();\n    sum_below(3);\n    pomp_on();\n&/' src/serial.c
    for cc in gcc clang; do
        opari-cc $cc -fopenmp -M src/sum.c >/dev/null
        opari-cc $cc -fopenmp -Wall -Werror src/sum.c src/serial.c -o app
        expect_visits parallel 2 "$PWD/app"
    done
}

test_source_that_is_instrumented_already() {
    copy_sources
    opari src/sum.c src/sum.mod.c
    opari-cc gcc -fopenmp src/sum.mod.c src/serial.c -o app
    expect_visits parallel 2 "$PWD/app"
}

test_offloading_to_the_host() {
    local libraries
    libraries=$(clang -print-resource-dir)/../..
    opari-cc clang -fopenmp "-fopenmp-targets=$(uname -m)-pc-linux-gnu" "$PROGRAMS/offload.c" \
        "-Wl,-rpath,$libraries" -o app
    LD_LIBRARY_PATH=$libraries OMP_TARGET_OFFLOAD=mandatory expect_visits parallel 2 "$PWD/app"
    expect_equal "$(visits run target)" 1
}

# expect_forks COUNT COMPILER [OPTION]: how many of offload.c's two parallel regions are instrumented.
expect_forks() {
    opari-cc "${@:2}" -fopenmp -S "$PROGRAMS/offload.c"
    expect_equal "$(grep -cE '^\s+(call|bl)\s+\*?pomp_parallel_fork' offload.s)" "$1" "forks"
}

test_gcc_offloads_only_if_it_has_a_device() {
    # shellcheck disable=SC2016 # the scripts expand them
    make_script probed 'case $1 in -print-prog-name=*) echo "$ANSWER" ;; *) exec gcc "$@" ;; esac'
    ANSWER=mkoffload expect_forks 2 probed
    ANSWER=/usr/lib/mkoffload expect_forks 1 probed
    ANSWER=/usr/lib/mkoffload expect_forks 2 probed -foffload=disable
}

test_functions_are_instrumented_without_openmp() {
    copy_sources
    printf 'struct once { int field; };\n' >first.h
    OPARI_FLAGS='--strict --include-functions=sum_below' \
        opari-cc gcc -include first.h src/serial.c src/sum.c -o app
    expect_visits function 1 "$PWD/app"
}

test_another_device_sees_its_own_macros() {
    # The device's code stays LLVM's, so no tool of the device's vendor is needed.
    opari-cc clang -fopenmp -fopenmp-targets=nvptx64-nvidia-cuda -Xopenmp-target -march=sm_70 \
        -nogpulib -Wno-unknown-cuda-version -S -emit-llvm "$PROGRAMS/offload.c" -o both.ll
    sed -n '/__START__ openmp-nvptx/,/__END__/p' both.ll >device.ll
    expect_match device.ll '^@only_on_the_device'
    expect_no_match device.ll 'call .*@pomp_'
    expect_instrumented both.ll
}

run_tests "$@"
