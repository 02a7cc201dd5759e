#!/usr/bin/env bash
# Faulty source gets a located error and no output; source as people save it is rewritten.
source "$(dirname "$0")/../harness.sh"
source "$(dirname "$0")/../cases.sh"

# expect_fault TEXT LINE:COLUMN MESSAGE, for the pre-pass and for `opari list`.
expect_fault() {
    local command column=${2#*:}
    printf '%b' "$1" >bad.c
    for command in rewrite list; do
        expect_status 1 opari $command bad.c
        expect_match err "^bad.c:$2: error: .*$3"
        expect_equal "$(sed -n 2p err)" "$(sed -n "${2%:*}p" bad.c)" "the quoted line"
        expect_equal "$(sed -n 3p err)" "$(printf '%*s' "$column" '^')" "the caret"
        [[ ! -e bad.mod.c && ! -s out ]] || fail "there is output after: $3"
    done
}

in_main() {
    printf 'int main(void)\n{\n%s\n}\\n' "$1"
}

test_malformed_directives() {
    expect_fault "$(in_main '  #pragma omp parallel reduction(+:sum\n;')" 3:39 "expected '\)'"
    expect_fault "$(in_main '#pragma omp parallel \\\n private(a])\n;')" 4:11 "before '\]'"
    expect_fault "$(in_main '#pragma omp parallel private\n;')" 3:22 'needs an argument'
    expect_fault "$(in_main '#pragma omp parallel(2)\n;')" 3:21 'takes no argument'
    expect_fault "$(in_main '#pragma omp for\n  while (1);')" 4:3 'followed by a for loop'
    expect_fault "$(in_main '#pragma omp sections\n;')" 4:1 'block in braces'
    expect_fault "$(in_main '[[\n#pragma omp for\n]];')" 4:1 'cannot stand inside'
    expect_fault "$(in_main '#pragma omp critical')" 3:1 'followed by a statement'
    expect_fault "$(in_main 'if (1)\n#pragma omp barrier')" 4:1 'directly inside braces'
}

test_faulty_user_regions() {
    expect_fault "$(in_main '#pragma pomp inst end(a)')" 3:1 "has no 'inst begin\(a\)'"
    expect_fault "$(in_main '#pragma omp inst altend(a)')" 3:1 "has no 'inst begin\(a\)'"
    expect_fault "$(in_main '#pragma pomp inst begin(a)')" 3:1 "has no 'inst end\(a\)'"
    expect_fault "$(in_main '#pragma pomp inst begin')" 3:24 'needs a name'
    expect_fault "$(in_main '#pragma pomp inst start(a)')" 3:14 'one of init'
    expect_fault '#pragma pomp inst on\n' 1:1 'inside a function'
    local region='#pragma pomp inst'
    expect_fault "$(in_main "$region begin(a)\n$region begin(b)\n$region end(a)\n$region end(b)")" \
        5:1 "'b', which began inside it"
}

test_unclosed_things() {
    expect_fault '#include <omp.h>\nint main(void)\n{\n#pragma omp parallel\n  {\n' 5:3 'never closed'
    expect_fault "$(in_main 'f(1;')" 3:2 "'\(' is never closed"
    expect_fault 'int x;\n}\n' 2:1 'closes nothing'
    printf 'int x; /* no end\n' >bad.c
    expect_status 1 opari bad.c
    expect_match err '^bad.c:1:8: error: this comment is never closed'
}

test_files_that_are_not_source() {
    expect_status 1 opari missing.c
    expect_match err '^missing.c:1:1: error: .*No such file'
    cp "$(command -v opari)" binary.c
    expect_status 1 opari binary.c
    expect_match err '^binary.c:1:8: error: .*binary file'
    echo 'int x;' | iconv -t UTF-16 >wide.c
    expect_status 1 opari wide.c
    expect_match err 'UTF-16'
    truncate -s 2G huge.c
    expect_status 1 opari huge.c
    expect_match err 'larger than 1 GiB'
    echo 'int x;' >notes.txt
    expect_status 1 opari notes.txt
    expect_match err 'cannot tell the language'
    expect_equal "$(echo ./*.mod.*)" './*.mod.*' "the output"
}

test_the_input_and_an_earlier_output_survive() {
    echo 'int x;' >keep.c
    ln -s keep.c link.c
    ln keep.c hard.c
    local output
    for output in keep.c ./keep.c link.c hard.c; do
        expect_status 1 opari keep.c $output
        expect_equal "$(cat keep.c)" 'int x;'
    done
    echo earlier >bad.mod.c
    echo '}' >bad.c
    expect_status 1 opari bad.c
    expect_equal "$(cat bad.mod.c)" earlier
    expect_status 1 opari keep.c no/folder.c
    expect_status 2 opari rewrite
    expect_status 2 opari keep.c a.c b.c
}

test_nesting_past_the_limits_is_refused() {
    { echo 'void f(void)'; printf '{%.0s' {1..10001}; } >deep.c
    expect_status 1 opari deep.c
    expect_match err 'brackets are nested more than 10000 deep'
    { echo 'void f(void) {'; printf '#pragma omp task\n%.0s' {1..1001}; echo '; }'; } >deep.c
    expect_status 1 opari deep.c
    expect_match err 'constructs are nested more than 1000 deep'
    sed -i 2d deep.c
    expect_status 0 opari deep.c
}

# without_insertions FILE: the lines that are neither inserted nor directives.
without_insertions() {
    grep -avE 'pomp|POMP|^#(line|endif|pragma)|^\s*\{\s*$' "$1"
}

test_files_as_people_save_them() {
    local name="it's a \"file\" \\ é?? .c" route
    printf '\xef\xbb\xbf// caf\xe9\r\nint main(void) {\r\n\tint n = 0; /* \xff */ \r\n' >"$name"
    printf '\t// expect: parallel 2\r\n#pragma omp parallel \\\r\n\treduction(+:n)\r\n' >>"$name"
    printf '\tn += __LINE__;\r\n\treturn n != 14; }' >>"$name"
    for route in wrapper pre-pass; do
        build_case "$name" gcc $route program
        run_case "$name" program
        expect_noted_visits "$name" program.run
    done
    expect_equal "$(head -c 3 rewritten.c | od -An -tx1 | xargs)" 'ef bb bf' "the first bytes"
    expect_equal "$(grep -acv $'\r$' rewritten.c)" 1 "the number of lines without CR"
    expect_equal "$(without_insertions rewritten.c | sed 's/ *firstprivate.*//')" \
        "$(tail -c +4 "$name" | grep -avE '^#pragma|reduction')" "the user's own lines"
}

run_tests "$@"
