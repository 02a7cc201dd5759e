#!/bin/bash
# opari sql, on scripted runs.
# shellcheck source=testsuite/e2e/harness.sh
source "$(dirname "$0")/../harness.sh"
# shellcheck source=testsuite/player/play.sh
source "$ROOT/testsuite/player/play.sh"

# expect_answer RUN QUERY WANTED: the rows as CSV, joined by blanks.
expect_answer() {
    expect_status 0 opari sql --format csv "$1" "$2"
    expect_equal "$(tail -n +2 out | paste -sd ' ')" "$3" "$2"
}

test_regions_are_the_reports_rows() {
    play loop
    opari sql 'SELECT * FROM regions' --format json | jq '.rows | map(del(.id, .label)) | sort' >from-sql
    opari report --format json | jq '.regions | sort' | diff - from-sql
    expect_json from-sql length 11
}

test_visits_agree_with_the_profile() {
    for name in loop tasks nested killed; do
        play $name $name
        expect_answer $name 'SELECT count(*) > 4, sum(p.visits <> v.visits OR abs(p.self - v.self) > 1e-8)
            FROM profile p FULL JOIN (SELECT thread_id, path_id, count(*) AS visits, sum(self) AS self
                                      FROM visits GROUP BY 1, 2) v USING (thread_id, path_id)' 1,0
    done
}

test_visits_know_their_team_and_parent() {
    play nested
    expect_answer run 'SELECT thread, team_number, start, duration FROM visit_details
        WHERE kind = "parallel" AND line = 5 ORDER BY team, team_number' \
        '0,0,0.002,0.01 2,1,0.004,0.008 1,0,0.003,0.015 3,1,0.004,0.014'
    play tasks tasks
    expect_answer tasks "SELECT o.kind FROM visit_details v JOIN visit_details o
        ON o.id = v.parent_id WHERE v.kind = 'task' ORDER BY v.start" \
        'implicit_barrier taskwait task_create'
}

test_the_manuals_queries() {
    play loop loop
    play tasks tasks
    awk '/^```sql/ {file = "query" ++n; next} /^```/ {file = ""} file {print >file}' "$ROOT/docs/sql.md"
    local number=0 run wanted
    while read -r run wanted; do
        number=$((number + 1))
        expect_status 0 opari sql --format csv "$run" "$(cat query$number)"
        expect_equal "$(sed -n 2p out)" "$wanted" "query $number"
    done <<'END'
loop for solver.c:12,0.02,0.05,0.015
loop opari-play > parallel solver.c:10 > for solver.c:12,0.07
loop barrier of for solver.c:12,1,for solver.c:12,0.031
loop for solver.c:12,0.011,0.03
tasks task tasks.c:6,3,0.002,1
loop critical (sum) solver.c:20,0.001,1
END
    [[ ! -e query$((number + 1)) ]] || fail "the manual has a query with no expected answer"
}

test_the_manual_names_every_table_and_column() {
    play loop
    opari sql --format csv 'SELECT name FROM sqlite_schema WHERE type <> "index" UNION
        SELECT c.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = "table"' >names
    tail -n +2 names | while read -r name; do
        grep -qF "\`$name\`" "$ROOT"/docs/{sql,report}.md || fail "the manual lacks $name"
    done
}

test_it_is_read_only() {
    play loop
    for query in 'DELETE FROM regions' 'CREATE TEMP TABLE t (a)' 'ATTACH "made.db" AS other' \
        'VACUUM INTO "made.db"' 'PRAGMA writable_schema = 1' 'DELETE FROM run RETURNING *' 'BEGIN'; do
        expect_status 1 opari sql "$query"
        expect_match err read-only
    done
    expect_status 1 opari sql 'SELECT 1; DROP TABLE regions'
    expect_status 1 opari sql 'SELECT load_extension("made")'
    [[ ! -e made.db ]] || fail "a query made a file"
}

test_names_are_values() {
    play - <<'END'
region a user a.c:1 "name==x'); DROP TABLE regions; --"
0 0 begin a
1 0 end a
END
    expect_answer run 'SELECT name FROM regions WHERE kind = "user"' "\"'=x'); DROP TABLE regions; --\""
}

test_mistakes_are_explained() {
    POMP_MODE=profile play loop
    expect_status 1 opari sql 'SELECT nothing FROM regions'
    expect_match err 'syntax error|no such column'
    expect_status 1 opari sql ' '
    expect_status 2 opari sql run
    expect_answer run 'SELECT count(*) FROM wait_details; -- none' 0
    expect_match err 'no trace.*POMP_MODE=trace'
}

run_tests "$@"
