# Prints a row for each title and a column for each name, from lines of title|name|value[|load].
# The first title is the plain program.
#   only         quiet or shared: by the load, which is least while nothing else is on the core
#   figure_kind  mean, median or quartile of the values; or paired, the median ratio to plain
#   cell_kind    nanoseconds, readings, ratio or milliseconds

function sort(list, count,    gap, i, j, value) {
    for (gap = int(count / 2); gap > 0; gap = int(gap / 2))
        for (i = gap; i < count; i++) {
            value = list[i]
            for (j = i; j >= gap && list[j - gap] > value; j -= gap)
                list[j] = list[j - gap]
            list[j] = value
        }
}

# A trace pays for its next chunk in one batch of many, so only a hundredth is dropped at each end.
function mean(list, count,    ends, i, sum) {
    ends = int(count / 100)
    for (i = ends; i < count - ends; i++)
        sum += list[i]
    return sum / (count - 2 * ends)
}

# Is "" if there is too little to go by.
function figure(title, name,    list, count, i, pairs) {
    pairs = figure_kind == "paired" && title != titles[1]
    for (i = count = 0; i < counts[title, name]; i++)
        if (!only || (loads[title, name, i] < quiet_below) == (only == "quiet"))
            list[count++] = values[title, name, i] / (pairs ? values[titles[1], name, i] : 1)
    if (count < (only ? 10 : 1))
        return ""
    sort(list, count)
    if (figure_kind == "mean")
        return mean(list, count)
    return list[int((count - 1) * (figure_kind == "quartile" ? 0.25 : 0.5))]
}

function cell(title, name,    value, plain, is_plain, events) {
    value = figure(title, name)
    plain = figure(titles[1], name)
    is_plain = title == titles[1]
    events = name ~ /parallel|for|critical|task/ ? 4 : 2
    if (value == "")
        return "-"
    if (title ~ /^EZ/ && cell_kind ~ /nanoseconds|readings/)
        value -= plain
    if (cell_kind == "readings")
        return is_plain ? events " events" : clock ? sprintf("%.2f", value / events / clock) : "-"
    if (cell_kind == "ratio")
        return is_plain ? sprintf("%.0f ms", value / 1000) : sprintf("%.3f", value)
    if (cell_kind == "milliseconds")
        value = (is_plain ? value : value - plain) / 1000
    return sprintf("%.1f", value)
}

function describe_loads(    i, quiet) {
    sort(all_loads, NR)
    quiet_below = 1.15 * all_loads[int(NR / 50)]
    for (i = 0; i < NR; i++)
        quiet += all_loads[i] < quiet_below
    return sprintf("%.0f%% of the batches", 100 * (only == "quiet" ? quiet : NR - quiet) / NR)
}

!($1 in seen) { seen[$1]; titles[++rows] = $1 }
!($2 in seen) && $2 != "clock" { seen[$2]; names[++columns] = $2 }
{
    values[$1, $2, counts[$1, $2] + 0] = $3 + 0
    loads[$1, $2, counts[$1, $2]++] = all_loads[NR - 1] = $4 + 0
}

END {
    share = only ? describe_loads() "; " : ""
    clock = figure(titles[1], "clock")
    printf "\n%s%s\n%-29s", heading, clock ? sprintf(" (%sa reading takes %.1f ns)", share, clock) : "", ""
    for (c = 1; c <= columns; c++) {
        formats[c] = " %" (length(names[c]) > 9 ? length(names[c]) : 9) "s"
        printf formats[c], names[c]
    }
    for (r = 1; r <= rows; r++) {
        printf "\n%-29s", titles[r]
        for (c = 1; c <= columns; c++)
            printf formats[c], cell(titles[r], names[c])
    }
    print ""
}
