#!/bin/sh
# Usage: manual-pages.sh OPARI FOLDER
# Writes a manual page for the command and for each subcommand, from their own help.
set -eu
export LC_ALL=C

opari=$1
folder=$2
converter=$(dirname "$0")/manual-page.awk
version=$("$opari" --version)
commands=$("$opari" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')

# write_page NAME RELATED-PAGES [COMMAND]
write_page() {
    help=$("$opari" ${3:+"$3"} --help)
    printf '%s\n' "$help" |
        awk -v name="$1" -v version="$version" -v related="$2" -f "$converter" >"$folder/$1.1"
    gzip -9nf "$folder/$1.1"
}

rm -rf "$folder"
mkdir -p "$folder"
pages=
for command in $commands; do
    write_page "opari-$command" opari "$command"
    pages="$pages opari-$command"
done

# The other scripts beside the command are all forms of the wrapper.
for script in "$opari"-c++ "$opari"-fc "$opari"-*-ar "$opari"-*-ranlib; do
    [ ! -f "$script" ] || ln -s opari-cc.1.gz "$folder/${script##*/}.1.gz"
done
write_page opari "$pages"
