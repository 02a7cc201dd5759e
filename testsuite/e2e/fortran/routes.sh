# shellcheck shell=bash
# Builds a Fortran file through the wrapper and through the pre-pass.

# link_rewritten FILE [FLAG...]
link_rewritten() {
    local libraries
    read -ra libraries <<<"$(opari config --libs)"
    gfortran "${@:2}" "$1" "${libraries[@]}" -o program
    rm -rf run
    POMP_DIR=run POMP_QUIET=1 ./program
}

# expect_same_output FILE [FLAG...]: by both routes.
expect_same_output() {
    gfortran -fopenmp "$@" -o plain 2>warnings
    opari-fc -fopenmp "$@" -o program 2>warnings
    expect_equal "$(POMP_QUIET=1 ./program)" "$(./plain)" "the wrapped output of $*"
    opari "$1" "rewritten.${1##*.}" -- "${@:2}" 2>warnings
    expect_equal "$(link_rewritten "rewritten.${1##*.}" -fopenmp "${@:2}" 2>warnings)" \
        "$(./plain)" "the rewritten output of $*"
}
