/*
 * A line number says little after an edit: another loop may have moved onto that very line. So
 * constructs are grouped by kind, name, file and function, and each group is aligned in source
 * order, as diff aligns lines. What is left over goes through looser groupings.
 */
#include "opari/compare/matching.h"

#include <string.h>

typedef enum { FILE_WHOLE_PATH, FILE_NAME, FILE_ANY } FileRule;

typedef struct {
    FileRule file;
    bool same_function;
    bool same_shape; /* a construct with no name must have kept its clauses and its length */
} Pass;

static const Pass passes[] = {
    {FILE_WHOLE_PATH, true, false}, /* edited in place */
    {FILE_NAME, true, false},       /* built in another folder, or moved past a neighbour */
    {FILE_ANY, true, false},        /* the file was renamed, or the function left it */
    {FILE_NAME, false, true},       /* the function was renamed, or the construct left it */
    {FILE_ANY, false, true},
};

static unsigned length_of(const Region *region)
{
    return region->last_line - region->first_line;
}

static char *group_key(const Region *region, const Pass *pass)
{
    const char *slash = strrchr(region->file, '/');
    const char *file = pass->file == FILE_NAME && slash ? slash + 1 : region->file;
    bool by_shape = pass->same_shape && !*region->name;
    return g_strdup_printf("%s\n%s\n%s\n%s\n%s\n%u", region->kind_name, region->name,
                           pass->file == FILE_ANY ? "" : file,
                           pass->same_function ? region->function : "",
                           by_shape ? region->clauses : "", by_shape ? length_of(region) : 0);
}

/* Lists, by key, of the regions that are not yet taken. */
static GHashTable *group_regions(const GPtrArray *regions, GHashTable *taken, const Pass *pass)
{
    GHashTable *groups =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (unsigned index = 0; index < regions->len; index++) {
        Region *region = g_ptr_array_index(regions, index);
        if (g_hash_table_contains(taken, region))
            continue;
        g_autofree char *key = group_key(region, pass);
        if (!g_hash_table_contains(groups, key))
            g_hash_table_insert(groups, g_strdup(key), g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(groups, key), region);
    }
    return groups;
}

static int compare_places(gconstpointer left, gconstpointer right)
{
    const Region *a = *(const Region *const *)left;
    const Region *b = *(const Region *const *)right;
    int order = strcmp(a->file, b->file);
    return order ? order : (a->first_line > b->first_line) - (a->first_line < b->first_line);
}

/* Any pair counts for something, so that a construct whose every line changed is still found. */
static unsigned likeness(const Region *a, const Region *b)
{
    return 2U + 4U * g_str_equal(a->clauses, b->clauses) + 4U * (length_of(a) == length_of(b)) +
           (a->first_line == b->first_line);
}

/* Cell i * (after->len + 1) + j is the best total likeness from before[i] and after[j] on. */
static unsigned *score_alignments(const GPtrArray *before, const GPtrArray *after)
{
    size_t width = (size_t)after->len + 1;
    unsigned *best = g_new0(unsigned, ((size_t)before->len + 1) * width);
    for (size_t i = before->len; i-- > 0;)
        for (size_t j = after->len; j-- > 0;) {
            unsigned *cell = &best[i * width + j];
            unsigned paired = cell[width + 1] + likeness(before->pdata[i], after->pdata[j]);
            *cell = MAX(paired, MAX(cell[1], cell[width]));
        }
    return best;
}

static void align(GPtrArray *before, GPtrArray *after, GHashTable *partners, GHashTable *taken)
{
    g_ptr_array_sort(before, compare_places);
    g_ptr_array_sort(after, compare_places);
    g_autofree unsigned *best = score_alignments(before, after);
    size_t width = (size_t)after->len + 1;
    for (size_t i = 0, j = 0; i < before->len && j < after->len;) {
        const unsigned *cell = &best[i * width + j];
        if (*cell == cell[width + 1] + likeness(before->pdata[i], after->pdata[j])) {
            g_hash_table_add(taken, before->pdata[i]);
            g_hash_table_insert(partners, after->pdata[j++], before->pdata[i++]);
        } else if (*cell == cell[width]) {
            i++;
        } else {
            j++;
        }
    }
}

GHashTable *matching_pair(const GPtrArray *before, const GPtrArray *after)
{
    GHashTable *partners = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    for (const Pass *pass = passes; pass < passes + G_N_ELEMENTS(passes); pass++) {
        g_autoptr(GHashTable) earlier = group_regions(before, taken, pass);
        g_autoptr(GHashTable) later = group_regions(after, partners, pass);
        GHashTableIter groups;
        g_hash_table_iter_init(&groups, earlier);
        for (gpointer key, group; g_hash_table_iter_next(&groups, &key, &group);)
            if (g_hash_table_contains(later, key))
                align(group, g_hash_table_lookup(later, key), partners, taken);
    }
    return partners;
}
