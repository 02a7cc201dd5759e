#!/usr/bin/env bash
# Whatever the options, the wrapper makes the files that the compiler would.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

test_default_and_given_output_names() {
    copy_sources
    for cc in gcc clang; do
        expect_same_code sum.o $cc -fopenmp -c src/sum.c
        expect_same_code obj/x.obj $cc -fopenmp -c src/sum.c -oobj/x.obj
        expect_same_code sum.s $cc -fopenmp -S src/sum.c
        expect_same_code a.out $cc -fopenmp src/main.c src/sum.c
        expect_same $cc -fopenmp -fsyntax-only src/sum.c
        expect_same $cc -fopenmp -c src/sum.c -o /dev/null
        opari-cc $cc -fopenmp -S src/sum.c -o - >assembly
        expect_instrumented assembly
    done
}

test_an_output_does_not_replace_its_source() {
    copy_sources
    expect_same gcc -fopenmp -c src/sum.c -o src/../src/sum.c
    cmp src/sum.c wrapped/src/sum.c
}

test_several_sources_are_compiled_even_after_one_fails() {
    copy_sources
    echo 'int broken(' >src/broken.c
    echo '.text' >src/empty.s
    for cc in gcc clang; do
        expect_same_code sum.o $cc -fopenmp -MD -c src/main.c src/broken.c src/empty.s src/sum.c
        expect_instrumented wrapped/main.o
        expect_same $cc -fopenmp -c src/main.c src/sum.c -o both.o
    done
}

# shellcheck disable=SC2016 # the dollars are for make
test_dependency_files() {
    copy_sources
    cp src/sum.c 'src/odd $#name.c'
    local options
    for cc in gcc clang; do
        for options in '-MD' '-MMD -MP -o obj/x.y.o' '-MD -MF deps.d -o obj/x.o' \
            '-MMD -MTfirst -MQ $(second) -o obj/x' '-Wp,-MD,obj/w.d -o obj/x.o' '-MMD -MF -'; do
            # shellcheck disable=SC2086 # several words
            expect_same $cc -fopenmp -c src/sum.c $options
        done
        expect_same_code 'obj/a $b.o' $cc -fopenmp -MMD -c 'src/odd $#name.c' -o 'obj/a $b.o'
        expect_same_code a.out $cc -fopenmp -MMD src/main.c src/sum.c
        expect_same_code obj/app $cc -fopenmp -MMD src/sum.c src/serial.c -o obj/app
    done
}

test_side_files_keep_their_names() {
    copy_sources
    local side=(-fopenmp -g -gsplit-dwarf --coverage -fstack-usage)
    for cc in gcc clang; do
        expect_same_code obj/x.o $cc "${side[@]}" -c src/sum.c -o obj/x.o
        expect_match wrapped/obj/x.su '^src/sum.c:3:.*sum_below'
        expect_same_code obj/app $cc "${side[@]}" src/main.c src/sum.c -o obj/app
        expect_same_code sum.o $cc -fopenmp -save-temps -c src/sum.c
    done
}

test_coverage_counts_the_users_lines() {
    copy_sources
    opari-cc gcc -fopenmp --coverage -c src/sum.c -o obj/sum.o
    opari-cc gcc -fopenmp --coverage src/serial.c obj/sum.o -o app
    expect_visits parallel 2 "$PWD/app"
    gcov -t obj/sum.o >coverage
    expect_match coverage '^ +1: +9: +return sum;'
}

test_profile_guided_optimisation() {
    copy_sources
    echo '#pragma message "so the original is compiled too"' >>src/sum.c
    local build=(opari-cc gcc -O2 -Werror -fopenmp src/main.c src/sum.c -o app)
    expect_status 0 "${build[@]}" -fprofile-generate
    expect_visits parallel 4 "$PWD/app"
    expect_status 0 "${build[@]}" -fprofile-use
    expect_visits parallel 4 "$PWD/app"
}

test_calls_that_make_no_code() {
    copy_sources
    for cc in gcc clang; do
        expect_same $cc --version
        expect_same $cc -v
        expect_same $cc -dumpmachine
        expect_same $cc -fopenmp -E src/sum.c
        expect_same $cc -fopenmp -M src/sum.c
        expect_same $cc -c
        expect_same $cc -c src/missing.c
        expect_same $cc src/sum.c -o
    done
}

test_language_is_chosen_as_the_compiler_would() {
    copy_sources
    cp src/sum.c src/sum.txt
    echo 'namespace only_in_cxx {}' >>src/serial.c
    for cc in gcc clang; do
        expect_same_code sum.o $cc -fopenmp -c -x c src/sum.txt
        expect_same_code a.out $cc -fopenmp -xc src/sum.txt -x none src/main.c
        STDIN=src/sum.c expect_same_code ./-.o $cc -fopenmp -Isrc -c -x c -
        STDIN=src/sum.c expect_same_code x.o $cc -fopenmp -Isrc -c -x c /dev/stdin -o x.o
    done
    expect_same_code a.out g++ -fopenmp src/sum.c src/serial.c
}

test_standard_input_may_be_a_pipe() {
    copy_sources
    opari-cc gcc -fopenmp -Isrc -x c - -c -o sum.o < <(cat src/sum.c)
    expect_instrumented sum.o
    opari-cc gcc -Isrc -x c - -x none sum.o -lgomp -o app < <(cat src/serial.c)
    expect_visits parallel 2 "$PWD/app"
}

test_preprocessed_input() {
    copy_sources
    for cc in gcc clang; do
        opari-cc $cc -fopenmp -E src/sum.c -o src/ready.i
        expect_same_code ready.o $cc -fopenmp -c src/ready.i
        expect_same $cc -c src/ready.i
        expect_plain wrapped/ready.o
    done
}

test_response_files() {
    copy_sources
    mv src/sum.c 'src/s u m.c'
    printf '%s\r\n' '-fopenmp @src/more' "'-DTEXT=\"a b\"'" >src/arguments
    printf '%s' '-c src/s\ u\ m.c -o "obj/x y.o" -MMD' >src/more
    echo @src/loop >src/loop
    for cc in gcc clang; do
        expect_same_code 'obj/x y.o' $cc @src/arguments
        expect_same $cc @src/missing
    done
    expect_status 1 opari-cc gcc @src/loop
}

test_a_command_too_long_for_the_system() {
    copy_sources
    opari-cc gcc -fopenmp -c src/sum.c
    gcc -c -x c /dev/null -o empty.o
    local long
    long=$(printf './%.0s' {1..1900})empty.o
    for _ in {1..600}; do echo "$long"; done >arguments
    opari-cc gcc -fopenmp src/main.c sum.o @arguments -o app
    expect_visits parallel 4 "$PWD/app"
}

test_options_with_separate_values() {
    copy_sources
    mkdir 'src/my headers'
    mv src/sum.h 'src/my headers'
    printf 'struct once { int field; };\n' >src/first.h
    for cc in gcc clang; do
        expect_same_code sum.o $cc -fopenmp -I 'src/my headers' -include src/first.h -D A=b.c -MD \
            -isystem src -Xassembler --noexecstack -Werror -P -c src/sum.c
    done
    expect_same_code sum.o clang -fopenmp -I 'src/my headers' -c -- src/sum.c
    expect_same_code a.out clang -fopenmp -I 'src/my headers' -Xclang -include -Xclang src/first.h \
        src/sum.c src/serial.c
}

test_precompiled_headers() {
    copy_sources
    printf '#include "sum.h"\nstruct once { int field; };\n' >src/all.h
    opari-cc gcc -fopenmp src/all.h
    opari-cc gcc -fopenmp -Winvalid-pch -Werror -include src/all.h src/sum.c src/serial.c -o app
    expect_visits parallel 2 "$PWD/app"
    opari-cc clang -fopenmp -x c-header src/all.h -o all.pch
    opari-cc clang -fopenmp -Werror -include-pch all.pch src/sum.c src/serial.c -o app
    expect_visits parallel 2 "$PWD/app"
}

test_a_file_with_nothing_to_instrument_is_untouched() {
    copy_sources
    for cc in gcc clang; do
        expect_same $cc -g -O2 -fopenmp -c src/serial.c
        cmp plain/serial.o wrapped/serial.o
        expect_same $cc -g -O2 src/serial.c src/sum.c
        cmp plain/a.out wrapped/a.out
    done
}

test_objects_are_reproducible() {
    copy_sources
    for options in gcc clang 'clang -flto' 'clang -fsanitize=address'; do
        for place in first second/deeper; do
            mkdir -p $place
            cp -r src $place
            # shellcheck disable=SC2086 # several words
            (cd $place && opari-cc $options -g -fopenmp "-ffile-prefix-map=$PWD=." -c src/sum.c)
        done
        cmp first/sum.o second/deeper/sum.o || fail "objects from '$options' differ"
    done
}

test_debug_information_names_the_users_file() {
    copy_sources
    for cc in gcc clang; do
        opari-cc $cc -g -fopenmp src/main.c src/sum.c -o app
        gdb -nx -batch -ex 'list sum_below' -ex 'info line sum.c:9' -ex 'info source' app >seen
        expect_match seen '^9\s+return sum;'
        expect_match seen 'Line 9 of "src/sum.c" starts at .*<sum_below'
        expect_match seen "Compilation directory is $PWD\$"
        expect_no_match app 'opari-[A-Za-z0-9]{6}/'
    done
    opari-cc gcc -g3 -fopenmp -c src/sum.c
    expect_match sum.o 'SUM_H'
}

test_keep_and_verbose() {
    copy_sources
    OPARI_FLAGS='--keep --verbose' expect_status 0 opari-cc gcc -fopenmp -c src/sum.c -o obj/x.o
    expect_instrumented obj/sum.mod.i
    expect_equal "$(grep -c '^opari: gcc ' err)" 2 "commands run"
}

run_tests "$@"
