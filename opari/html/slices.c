/* Whenever the slices outgrow their budget, the resolution is coarsened and they are merged anew.
 */
#include "opari/html/slices.h"

enum {
    BUDGET = 80000,
    LEAST_PER_THREAD = 24, /* above what MOST_FOCUSES can keep apart */
    FOCUS_SHARE = 16       /* a focus is cut as finely as if it were this part of the window */
};

static unsigned categories[PROPERTY_COUNT];

static void number_categories(void)
{
    unsigned count = 0;
    for (Property property = PROPERTY_TIME + 1; property < PROPERTY_COUNT; property++) {
        count += property_depth(property) == 1;
        categories[property] = count - 1;
    }
    g_assert(count == CATEGORY_COUNT);
}

Slices slices_new(unsigned threads, Span window)
{
    number_categories();
    Slices slices = {.rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                     .window = window,
                     .budget = MAX(BUDGET, (uint64_t)threads * LEAST_PER_THREAD)};
    while (slices.rows->len < threads)
        g_ptr_array_add(slices.rows, g_array_new(FALSE, FALSE, sizeof(Slice)));
    return slices;
}

void slices_clear(Slices *slices)
{
    g_clear_pointer(&slices->rows, g_ptr_array_unref);
}

void slices_focus(Slices *slices, Span span)
{
    if (slices->focus_count < MOST_FOCUSES)
        slices->focuses[slices->focus_count++] = span;
}

bool slices_in_focus(const Slices *slices, Span span)
{
    for (unsigned index = 0; index < slices->focus_count; index++)
        if (spans_overlap(span, slices->focuses[index]))
            return true;
    return false;
}

static Nanos length_of(Span span)
{
    return span.end - span.start;
}

static bool may_merge(const Slices *slices, Span first, Span second)
{
    Nanos longer = MAX(length_of(first), length_of(second));
    if (longer >= slices->resolution)
        return false;
    for (const Span *focus = slices->focuses; focus < slices->focuses + slices->focus_count;
         focus++)
        if (spans_overlap(*focus, (Span){first.start, second.end}) &&
            (double)longer * (double)length_of(slices->window) >=
                (double)slices->resolution * (double)length_of(*focus) * FOCUS_SHARE)
            return false;
    return true;
}

static void absorb(Slice *slice, const Slice *next)
{
    unsigned task = MAX(slice->doing.task, next->doing.task);
    if (next->longest > slice->longest) {
        slice->longest = next->longest;
        slice->doing = next->doing;
    }
    slice->doing.task = task;
    slice->span.end = next->span.end;
    slice->pieces += next->pieces;
    for (unsigned category = 0; category < CATEGORY_COUNT; category++)
        slice->times[category] += next->times[category];
}

static void merge_row(Slices *slices, GArray *row)
{
    Slice *all = &g_array_index(row, Slice, 0);
    unsigned kept = 0;
    for (unsigned index = 0; index < row->len; index++)
        if (kept > 0 && may_merge(slices, all[kept - 1].span, all[index].span))
            absorb(&all[kept - 1], &all[index]);
        else
            all[kept++] = all[index];
    slices->count -= row->len - kept;
    g_array_set_size(row, kept);
}

static void coarsen(Slices *slices)
{
    while (slices->count > slices->budget * 7 / 8 && slices->resolution < G_MAXINT64 / 2) {
        slices->resolution += slices->resolution / 2 + 1;
        for (unsigned index = 0; index < slices->rows->len; index++)
            merge_row(slices, g_ptr_array_index(slices->rows, index));
    }
}

void slices_add(Slices *slices, const Thread *thread, Span span, const Doing *doing)
{
    span = (Span){MAX(span.start, slices->window.start), MIN(span.end, slices->window.end)};
    if (span.end <= span.start)
        return;
    Slice slice = {span, *doing, length_of(span), 1, {0}};
    slice.times[categories[doing->leaf]] = slice.longest;
    slices->pieces++;
    GArray *row = g_ptr_array_index(slices->rows, thread->index);
    Slice *last = row->len > 0 ? &g_array_index(row, Slice, row->len - 1) : NULL;
    if (last && may_merge(slices, last->span, span)) {
        absorb(last, &slice);
        return;
    }
    g_array_append_val(row, slice);
    if (++slices->count > slices->budget)
        coarsen(slices);
}
