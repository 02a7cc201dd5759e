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

# play_rank RANK RANKS [FOLDER]: traces standard input as one rank of a job.
play_rank() {
    { echo "0 0 mpi_rank $1 $2" && cat; } |
        OMPI_COMM_WORLD_RANK=$1 OMPI_COMM_WORLD_SIZE=$2 play - "${3:-run}"
}

# expect_json FILE JQ-FILTER WANTED
expect_json() {
    expect_equal "$(jq -c "$2" "$1")" "$3" "$2"
}

# expect_valid_otf2 RUN: OTF2's own reader accepts the export, and every entry has its exit.
expect_valid_otf2() {
    expect_status 0 opari export --to otf2 "$1" -o "$1.otf2"
    expect_status 0 otf2-print -Werror -A "$1.otf2/traces.otf2"
    expect_equal "$(cat err)" "" "otf2-print's complaint"
    expect_match out ^ENTER
    expect_equal "$(grep -c ^ENTER out)" "$(grep -c ^LEAVE out)" "the entries of $1"
}
