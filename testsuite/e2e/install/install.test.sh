#!/usr/bin/env bash
# An installed tree, moved after installing, and the packages.
# shellcheck source=testsuite/e2e/harness.sh
source "$(dirname "$0")/../harness.sh"

# One tree serves all tests, and the build tree is taken off the path.
shelf=$(mktemp -d)
trap 'rm -rf "$shelf"' EXIT
chmod 755 "$shelf"
prefix=$shelf/moved
cmake --install "$OPARI_BUILD" --prefix "$shelf/installed" >/dev/null
mv "$shelf/installed" "$prefix"
PATH=$prefix/bin:${PATH#*:}

commands() {
    opari --help | awk '/^Commands:/ { listing = 1; next } !NF { listing = 0 } listing { print $1 }'
}

expect_measured() {
    POMP_DIR=run "$1" >/dev/null 2>&1
    expect_equal "$(visits run for)" 2 "visits of the loop"
}

test_moved_tree_builds_and_measures() {
    opari-cc gcc -fopenmp "$HERE"/project/{main,sum}.c -o program
    ldd program >libraries
    expect_match libraries "libopari-pomp.so.1 => $prefix/lib/"
    expect_measured ./program
}

test_no_installed_text_names_a_former_place() {
    ! grep -rIl -e "$shelf" -e "$OPARI_BUILD/" "$prefix" || fail "those files name one"
    readelf -d "$prefix/bin/opari" >dynamic
    expect_no_match dynamic "R(UN)?PATH.*$OPARI_BUILD"
}

test_user_who_is_not_root() {
    local as_user=()
    (($(id -u) != 0)) || as_user=(setpriv --reuid=65534 --regid=65534 --clear-groups)
    cp "$HERE"/project/*.c .
    chmod 777 .
    "${as_user[@]}" env HOME=/nonexistent sh -ec \
        'opari-cc gcc -fopenmp main.c sum.c && ./a.out && opari report' >report 2>&1
    expect_match report 'sum\.c:5'
}

test_library_exports_only_its_versioned_api() {
    readelf -d "$prefix/lib/libopari-pomp.so" >dynamic
    expect_match dynamic 'SONAME.*\[libopari-pomp\.so\.1\]'
    nm -D --defined-only "$prefix/lib/libopari-pomp.so" | awk '$2 != "A" { print $3 }' >exports
    expect_match exports '^pomp_parallel_fork@@POMP_1$'
    ! grep -Ev '^pomp_[a-z_]+@@' exports || fail "those are exported too"
}

test_pkg_config() {
    export PKG_CONFIG_PATH=$prefix/lib/pkgconfig
    expect_equal "opari $(pkg-config --modversion opari)" "$(opari --version)"
    "$(pkg-config --variable=opari opari)" "$HERE/project/sum.c" sum.mod.c
    # shellcheck disable=SC2046 # one flag a word
    gcc -fopenmp -Werror "$HERE/project/main.c" sum.mod.c $(pkg-config --cflags --libs opari)
    expect_measured ./a.out
}

build_project() {
    cmake -S "$HERE/project" -B build -DCMAKE_PREFIX_PATH="$prefix" "$@" >/dev/null
    cmake --build build >/dev/null
    rm -rf run
}

test_cmake_instruments_one_target() {
    build_project
    expect_measured build/program
    expect_equal "$(visits run critical)" 2 "visits in the instrumented target"
    expect_equal "$(visits run barrier)" 0 "visits in the other target"

    build_project -DOPTIONS='--disable=critical;--api=pomp2'
    expect_measured build/program
    expect_equal "$(visits run critical)" 0 "visits after the options changed"
}

test_manual_page_for_each_command_with_each_option() {
    local command option
    for command in $(commands); do
        zcat "$prefix/share/man/man1/opari-$command.1.gz" | sed 's/\\-/-/g' >page
        for option in $(opari "$command" --help | grep -oE '^  --[a-z0-9-]+'); do
            expect_match page "^\\\\fB$option"
        done
        zgrep -q "opari.-$command" "$prefix/share/man/man1/opari.1.gz"
    done
    zgrep -q SYNOPSIS "$prefix/share/man/man1/opari-c++.1.gz"
}

completions() {
    # shellcheck source=packaging/completion.bash
    source "$prefix/share/bash-completion/completions/opari"
    set +e
    trap - ERR
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    _opari
    echo "${COMPREPLY[*]}"
}

test_bash_completion() {
    expect_equal "$(completions opari '')" "$(commands | xargs)"
    expect_equal "$(completions opari lis)" list
    expect_equal "$(completions opari list --for)" --format=
    expect_equal "$(completions opari list --format = j)" json
    expect_equal "$(completions opari --api =)" "pomp pomp2"
    expect_equal "$(completions opari list ma)" "" "what is offered in place of files"
    expect_equal "$(completions opari list a.c -- -)" "" "what is offered among the compiler's flags"
}

test_packages() {
    cpack --config "$OPARI_BUILD/CPackConfig.cmake" -B . >log 2>&1 || fail "$(cat log)"
    dpkg-deb --field ./*.deb >control
    expect_match control '^Conflicts: opari$'
    expect_match control '^Depends: .*libglib2'
    expect_no_match control '^Depends: .*mpi'
    dpkg-deb --contents ./*.deb >contents
    expect_match contents '^-rwxr-xr-x root/root .* \./usr/bin/opari-cc$'
    expect_no_match contents '/opari2$'

    tar -xf ./*.tar.gz --strip-components=1
    bin/opari-cc gcc -fopenmp "$HERE"/project/{main,sum}.c
    expect_measured ./a.out
}

run_tests "$@"
