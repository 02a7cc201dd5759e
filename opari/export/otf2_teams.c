/* Finds the members of each team, and gives equal teams one OTF2 communicator. */
#include "opari/export/otf2.h"

typedef struct {
    unsigned number;
    unsigned thread;
} Arrival;

typedef struct Team {
    uint64_t id;
    const struct Team *parent;
    GArray *arrivals; /* until its members are settled */
    GBytes *members;  /* owned by Finder.member_lists */
    const TeamComm *comm;
} Team;

typedef struct {
    GPtrArray *teams; /* an outer team comes before those inside it */
    GHashTable *by_id;
    GHashTable *member_lists;
} Finder;

static Team *find_team(const Finder *finder, uint64_t id, const Team *parent)
{
    Team *team = g_hash_table_lookup(finder->by_id, &id);
    if (!team) {
        team = g_new(Team, 1);
        *team = (Team){id, parent, g_array_new(FALSE, FALSE, sizeof(Arrival)), NULL, NULL};
        g_ptr_array_add(finder->teams, team);
        g_hash_table_insert(finder->by_id, &team->id, team);
    }
    return team;
}

static int compare_arrivals(gconstpointer left, gconstpointer right)
{
    const Arrival *a = left;
    const Arrival *b = right;
    return (a->number > b->number) - (a->number < b->number);
}

static void settle_members(const Finder *finder, Team *team)
{
    if (team->members)
        return;
    g_autoptr(GArray) arrivals = g_steal_pointer(&team->arrivals);
    g_array_sort(arrivals, compare_arrivals);
    uint64_t *threads = g_new(uint64_t, arrivals->len);
    for (unsigned index = 0; index < arrivals->len; index++)
        threads[index] = g_array_index(arrivals, Arrival, index).thread;
    g_autoptr(GBytes) members = g_bytes_new_take(threads, arrivals->len * sizeof *threads);
    if (!g_hash_table_contains(finder->member_lists, members))
        g_hash_table_add(finder->member_lists, g_bytes_ref(members));
    team->members = g_hash_table_lookup(finder->member_lists, members);
}

static void watch_teams(void *data, const Event *event)
{
    const Finder *finder = data;
    if (event->type == TRACE_FORK) {
        find_team(finder, event->id,
                  event->team.size ? g_hash_table_lookup(finder->by_id, &event->team.id) : NULL);
    } else if (event->type == TRACE_TEAM_BEGIN) {
        Team *team = find_team(finder, event->id, NULL);
        if (team->arrivals)
            g_array_append_vals(team->arrivals,
                                &(Arrival){event->team.number, event->thread->index}, 1);
    } else if (event->type == TRACE_JOIN) {
        settle_members(finder, find_team(finder, event->id, NULL));
    }
}

static guint hash_comm(gconstpointer key)
{
    const TeamComm *comm = key;
    return g_direct_hash(comm->members) ^ g_direct_hash(comm->parent);
}

static gboolean same_comm(gconstpointer left, gconstpointer right)
{
    const TeamComm *a = left;
    const TeamComm *b = right;
    return a->members == b->members && a->parent == b->parent;
}

static const TeamComm *comm_of(Archive *archive, GHashTable *known, const Team *team)
{
    TeamComm model = {archive->comms->len, team->parent ? team->parent->comm : NULL, team->members,
                      NULL};
    TeamComm *comm = g_hash_table_lookup(known, &model);
    if (!comm) {
        comm = g_memdup2(&model, sizeof model);
        g_bytes_ref(comm->members);
        g_ptr_array_add(archive->comms, comm);
        g_hash_table_add(known, comm);
    }
    return comm;
}

GHashTable *otf2_find_teams(Archive *archive, const Process *process)
{
    g_autoptr(GPtrArray) teams = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GHashTable) member_lists =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    Finder finder = {teams, by_id, member_lists};
    stream_each(archive->run, process, &archive->progress, watch_teams, &finder);

    g_autoptr(GHashTable) known = g_hash_table_new(hash_comm, same_comm);
    GHashTable *comms = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    for (unsigned index = 0; index < teams->len; index++) {
        Team *team = g_ptr_array_index(teams, index);
        settle_members(&finder, team);
        if (g_bytes_get_size(team->members) == 0)
            continue;
        team->comm = comm_of(archive, known, team);
        g_hash_table_insert(comms, g_memdup2(&team->id, sizeof team->id), (gpointer)team->comm);
    }
    return comms;
}
