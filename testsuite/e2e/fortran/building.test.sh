#!/usr/bin/env bash
# A build cannot tell opari-fc from gfortran: modules, included files, dependencies and messages.
# shellcheck disable=SC2016 # the dollar signs are Fortran's
# shellcheck source=../wrapper/common.sh
source "$(dirname "$0")/../wrapper/common.sh"
unset FC FFLAGS

# A module with a parallel loop in an included file, and a program that uses it.
copy_project() {
    mkdir -p obj
    cp -r "$HERE/project" src
}

test_modules_and_dependencies_land_where_they_would() {
    copy_project
    expect_same gfortran -fopenmp -Isrc/parts -Jobj -c src/sums.F90 -o obj/sums.o
    expect_match wrapped/obj/sums.o pomp_for_enter
    expect_match wrapped.seen '^./obj/sums.mod$'
    expect_same gfortran -fopenmp -I src/parts -MD -MP -c src/sums.F90 -o obj/s.o
    expect_match wrapped/obj/s.o pomp_for_enter
    expect_match wrapped/obj/s.d 'sums\.mod.*'
    expect_match wrapped/obj/s.d 'src/parts/loop\.inc'
    expect_same_code a.out gfortran -fopenmp -Isrc/parts -cpp src/sums.F90 src/main.f90 src/rounds.c
}

test_a_module_is_found_beside_the_source() {
    copy_project
    gfortran -fopenmp -Isrc/parts -Jsrc -c src/sums.F90 -o obj/sums.o
    expect_same_code main.o gfortran -fopenmp -c src/main.f90
}

test_c_and_fortran_make_one_call_tree() {
    copy_project
    opari-cc gcc -fopenmp -c src/rounds.c
    opari-fc -fopenmp -Isrc/parts src/sums.F90 src/main.f90 rounds.o -o program
    expect_visits for 4 "$PWD/program"
    opari report --tree --format json run | jq -r '.. | objects | select(.kind and .line > 0)
        | "\(.kind) \(.file | sub(".*/"; "")):\(.line)"' | grep -Ev '^(implicit|fork|critical_wait)' >tree
    expect_equal "$(xargs <tree)" "parallel main.f90:11 user rounds.c:7 for loop.inc:2 \
critical loop.inc:5" "the call path"
}

test_cmake_with_ninja() {
    copy_project
    CC=opari-cc FC=opari-fc cmake -S src -B build -G Ninja >log
    ninja -C build >log
    expect_no_match log '[Ww]arning'
    expect_visits critical 8 "$PWD/build/program"
    expect_equal "$(visits run for 2)" 4 "visits at the included file's line"
    expect_equal "$(ninja -C build | tail -n 1)" "ninja: no work to do."
}

test_the_form_follows_the_flags() {
    cp "$ROOT/testsuite/cases/fortran/fixed-form-sentinels.f" fixed.f90
    cp "$ROOT/testsuite/cases/fortran/implicit-main-program.f90" free.f
    cp fixed.f90 fixed.txt
    opari-fc -fopenmp -ffixed-form fixed.f90 -o first
    opari-fc -fopenmp -ffree-form free.f -o second
    opari-fc -fopenmp -x f77 - -o third <fixed.txt
    printf '      PRINT *, 1\nC$OMP PARALLEL %80s\nC$OMP END PARALLEL\n      END\n' 'NUM_THREADS(3)' >wide.f
    opari-fc -fopenmp -ffixed-line-length-132 wide.f -o wide
    opari-fc -fopenmp wide.f -o narrow
    for program in first second third narrow; do
        expect_visits parallel 2 "$PWD/$program"
    done
    expect_visits parallel 3 "$PWD/wide"
}

test_fortran_95_is_still_checked() {
    mkdir src obj
    cp "$ROOT/testsuite/cases/fortran/first-section-omitted.f90" src/old.f90
    expect_same_code a.out gfortran -fopenmp -std=f95 -pedantic -Wall src/old.f90
    sed -i 's/^  a = 0;.*/  a = sum([0]); b = 0; total = 0/' src/old.f90
    expect_same gfortran -fopenmp -std=f95 -c src/old.f90
    expect_match wrapped.seen 'Fortran 2003'
}

test_messages_name_the_users_lines() {
    mkdir src obj
    cat >src/fault.f90 <<'END'
program fault
  integer :: v(3), i, unused
  !$omp parallel do
  do i = 1, 4 * command_argument_count() + 4
    v(i) = i
  end do
  print *, v
end program
END
    expect_same_code a.out gfortran -fopenmp -g -Wall -fcheck=bounds src/fault.f90
    expect_status 2 wrapped/a.out
    expect_match err '^At line 5 of file src/fault.f90$'
    readelf --debug-dump=info wrapped/a.out >info
    grep -m1 DW_AT_name info >name
    expect_match name ' src/fault.f90$'
    sed 's/do i = 1, 4 \*/do i = 1, v(4 + command_argument_count()) +/' src/fault.f90 >bound.f90
    opari-fc -fopenmp -fcheck=bounds bound.f90
    POMP_MODE=off expect_status 2 ./a.out
    expect_match err '^At line 4 of file bound.f90$'
    sed -i 's/v(i) = i/v(i, i) = i/' src/fault.f90
    expect_same gfortran -fopenmp -c src/fault.f90
    opari src/fault.f90 rewritten.f90
    expect_status 1 gfortran -fopenmp -c rewritten.f90
    expect_match err '^src/fault.f90:5:'
}

# expect_same_failure ARGUMENT...: the program that they build stops with the plain one's message.
expect_same_failure() {
    local build
    expect_same_code a.out gfortran -fopenmp "$@"
    for build in plain wrapped; do
        POMP_MODE=off GFORTRAN_ERROR_BACKTRACE=0 expect_status 1 "$build/a.out"
        mv err "$build.err"
    done
    expect_match plain.err '^In file '
    diff plain.err wrapped.err >&2 || fail "the message differs after: $*"
}

test_a_failed_allocation_names_the_source() {
    mkdir src obj
    printf '%s\n' 'real, allocatable :: v(:)' '!$omp parallel' '!$omp end parallel' \
        'allocate(v(2_8**60 + command_argument_count()))' 'print *, v(1)' 'end' >src/large.f90
    cp src/large.f90 'src/it is "large".F90'
    { echo '# 1 "template.fypp"' && cat src/large.f90; } >src/generated.f90
    gfortran -E -cpp src/large.f90 -o obj/large-pp.f90
    printf '%s\n' 'subroutine serial' 'end' >src/serial.f90
    printf '%s\n' '#define NAME other' 'subroutine NAME' 'end' >src/macro.F90
    printf '%s\n' '#define NAME third' 'void NAME(void) {}' >src/third.c
    expect_same_failure src/large.f90
    expect_same_failure -g 'src/it is "large".F90'
    expect_same_failure src/generated.f90
    expect_same_failure -fpreprocessed obj/large-pp.f90
    expect_same_failure src/serial.f90 src/large.f90 src/macro.F90 src/third.c
    opari-fc -g -fopenmp -c src/large.f90 -o first.o
    opari-fc -g -fopenmp -c src/large.f90 -o second.o
    cmp first.o second.o
}

test_an_included_file_has_one_name_in_messages_and_its_path_in_reports() {
    mkdir -p src/parts obj
    printf '%s\n' '!$omp barrier' "include 'inner.inc'" 'v(n) = 1' >src/parts/outer.inc
    echo 'n = 4 + command_argument_count()' >src/parts/inner.inc
    printf '%s\n' 'integer v(3)' "include 'outer.inc'" 'end' >src/fault.f90
    expect_same gfortran -fopenmp -Isrc/parts -fcheck=bounds src/fault.f90
    POMP_DIR=run expect_status 2 wrapped/a.out
    expect_match err '^At line 3 of file outer.inc$'
    opari report --format csv run >out
    expect_match out '^barrier,.*/src/parts/outer.inc,1,'
}

test_each_source_includes_from_its_own_folder() {
    local part
    mkdir obj
    for part in 1 2; do
        mkdir -p src/$part
        echo "parameter (number = $part)" >src/$part/number.inc
        printf '%s\n' "subroutine part$part" "include 'number.inc'" '!$omp parallel' \
            '!$omp end parallel' 'print *, number' 'end' >src/$part/part.f90
    done
    echo 'call part1; call part2; end' >src/main.f90
    expect_same_code a.out gfortran -fopenmp src/main.f90 src/{1,2}/part.f90
    expect_equal "$(POMP_MODE=off wrapped/a.out | xargs)" '1 2'
}

test_a_file_that_cannot_be_measured_is_still_compiled() {
    printf '%s\n' 'real :: pomp_k' '!$omp inst on' '!$omp parallel' '!$omp end parallel' 'end' >clash.F90
    expect_status 1 opari-fc -fopenmp -c clash.F90
    OPARI_FLAGS='' expect_status 0 opari-fc -fopenmp -MD -c clash.F90
    expect_match err 'clash.F90 is not measured: its instrumented text does not compile'
    expect_plain clash.o
    expect_match clash.d '^clash.o: clash.F90'
}

test_the_compilers_own_header() {
    printf '%s\n' '#include "omp_lib.h"' '!$omp parallel' '!$omp end parallel' 'end' >header.F90
    opari-fc -fopenmp header.F90
    expect_visits parallel 2 "$PWD/a.out"
    expect_status 0 opari list header.F90
    expect_match out 'header.F90:2 +parallel +full'
}

test_without_openmp_only_user_regions_count() {
    opari-fc "$ROOT/testsuite/cases/fortran/user-regions.f90"
    expect_visits user 3 "$PWD/a.out"
    opari-fc "$ROOT/testsuite/cases/fortran/labelled-do.f" -std=legacy
    expect_plain a.out
}

run_tests "$@"
