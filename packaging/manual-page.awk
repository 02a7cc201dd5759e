# Turns the output of --help into a manual page. Variables: name, version, related (other pages).
# The help is paragraphs: usage, a summary, tables under a heading, prose, and indented examples.
BEGIN { RS = ""; FS = "\n" }

# Character by character, since awks differ in what a backslash means to gsub.
function roff(text,    out, i, c) {
    for (i = 1; i <= length(text); i++) {
        c = substr(text, i, 1)
        out = out (c == "\\" ? "\\e" : c == "-" ? "\\-" : c == "'" ? "\\(aq" : c)
    }
    return (out ~ /^\./ ? "\\&" : "") out
}

function unindented(line) {
    sub(/^ +/, "", line)
    return line
}

function lines_from(first,    out, i) {
    for (i = first; i <= NF; i++)
        out = out roff(substr($i, $first ~ /^  / ? 3 : 1)) "\n"
    return out
}

function table(    out, i, row) {
    for (i = 2; i <= NF; i++) {
        row = unindented($i)
        match(row, /  +/)
        out = out ".TP\n\\fB" roff(substr(row, 1, RSTART - 1)) "\\fR\n"
        out = out roff(substr(row, RSTART + RLENGTH)) "\n"
    }
    return out
}

function section(title, body) {
    if (body != "")
        printf ".SH \"%s\"\n%s", title, body
}

$1 == "Usage:"   { sub(/OPTION\?/, "OPTION..."); synopsis = ".nf\n" lines_from(2) ".fi\n"; next }
$1 == "Commands:" { commands = table(); next }
$1 ~ /Options:$/ { options = table() options; next }
summary == ""    { summary = $1; sub(/\.$/, "", summary); description = roff(summary) ".\n"; next }
/\n  |^  /       { description = description ".PP\n.RS\n.nf\n" lines_from(1) ".fi\n.RE\n"; next }
                 { description = description ".PP\n" lines_from(1) }

END {
    printf ".TH %s 1 \"\" \"%s\" \"Opari manual\"\n", roff(toupper(name)), version
    sub(/^Opari /, "", summary)
    section("NAME", roff(name) " \\- " roff(summary) "\n")
    section("SYNOPSIS", synopsis)
    section("OPTIONS", options)
    section("DESCRIPTION", description)
    section("COMMANDS", commands)
    count = split(related, pages, " ")
    for (i = 1; i <= count; i++)
        others = others ".BR " roff(pages[i]) " (1)" (i < count ? "," : "") "\n"
    section("SEE ALSO", ".nh\n.ad l\n" others ".PP\nThe full manual is in share/doc/opari/docs, " \
            "below the folder that\n.B opari config \\-\\-prefix\nprints.\n")
}
