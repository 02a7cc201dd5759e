# shellcheck shell=bash
# For end-to-end tests, after the harness.

# play NAME [FOLDER]: traces the script of that name here, or standard input for "-", into FOLDER
# or `run`. A script may end by killing the player.
play() {
    local script=$ROOT/testsuite/player/$1.script status=0
    [[ $1 == - ]] && script=/dev/stdin
    { POMP_MODE=${POMP_MODE:-trace} POMP_DIR=${2:-run} POMP_QUIET=1 opari-play "$script"; } \
        2>play.err || status=$?
    ((status == 0 || status == 137)) || fail "the player ended with $status: $(cat play.err)"
}

# expect_json FILE JQ-FILTER WANTED
expect_json() {
    expect_equal "$(jq -c "$2" "$1")" "$3" "$2"
}
