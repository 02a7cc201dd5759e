/* Names the parts of constructs, and says which of them are work. */
#include "runtime/format/paths.h"

#include <opari/pomp.h>
#include <string.h>

static bool is(const char *kind, const char *wanted)
{
    return strcmp(kind, wanted) == 0;
}

static const char *kind_of_part(const char *construct, RegionPart part)
{
    static const char *const kinds[] = {[PART_BARRIER] = "implicit_barrier",
                                        [PART_WAIT] = "critical_wait",
                                        [PART_CREATE] = "task_create",
                                        [PART_FORK] = "fork"};
    if (part == PART_WAIT && is(construct, "ordered"))
        return "ordered_wait";
    if (part == PART_WAIT && is(construct, "taskgroup"))
        return "taskgroup_wait";
    return part == PART_WHOLE ? construct : kinds[part];
}

static Activity activity_of(const SnapshotRegion *region)
{
    if (region->part != PART_WHOLE)
        return region->part == PART_BARRIER || region->part == PART_WAIT ? ACTIVITY_WAIT
                                                                         : ACTIVITY_OVERHEAD;
    if (region->flags & (POMP_WAIT_UNSEEN | POMP_TASKS_UNSEEN))
        return ACTIVITY_UNKNOWN;
    if (is(region->kind, "barrier") || is(region->kind, "taskwait"))
        return ACTIVITY_WAIT;
    if (is(region->kind, "taskloop"))
        return strstr(region->clauses, "nogroup") ? ACTIVITY_OVERHEAD : ACTIVITY_WAIT;
    if (is(region->kind, "lock"))
        return strstr(region->name, "set_") && !strstr(region->name, "unset_") ? ACTIVITY_WAIT
                                                                               : ACTIVITY_OVERHEAD;
    return is(region->kind, "taskyield") ? ACTIVITY_OVERHEAD : ACTIVITY_WORK;
}

bool paths_describe_region(SnapshotRegion *region, const RegionRecord *record, RegionPart part)
{
    enum { KIND, NAME, FILE_NAME, FUNCTION, CLAUSES, STRINGS };
    const char *strings[STRINGS];
    if (!image_strings(&record->record, record->text, strings, STRINGS))
        return false;
    *region = (SnapshotRegion){.id = record->id,
                               .part = part,
                               .kind = kind_of_part(strings[KIND], part),
                               .construct = strings[KIND],
                               .name = strings[NAME],
                               .file = strings[FILE_NAME],
                               .function = strings[FUNCTION],
                               .clauses = strings[CLAUSES],
                               .first_line = record->first_line,
                               .last_line = record->last_line,
                               .flags = record->flags,
                               .address = record->address};
    region->activity = activity_of(region);
    return true;
}
