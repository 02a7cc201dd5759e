/* Registers regions, and makes nodes: all that happens only on a path's first visit. */
#include "runtime/core/tree.h"

#include "runtime/core/budget.h"
#include "runtime/core/guest.h"
#include "runtime/core/log.h"
#include "runtime/core/store.h"
#include "runtime/core/walk.h"

#include <string.h>

/* Criticals of one name share a lock. Its identity is odd, which no lock's address is. */
static uint64_t critical_lock(const char *name, RegionRecord *record)
{
    Table *criticals = &process->now.criticals;
    const RegionRecord *first = table_find(criticals, hash_text(0, name));
    if (first)
        return first->lock;
    table_add(criticals, hash_text(0, name), record);
    return 2 * criticals->count - 1;
}

static RegionRecord *register_region(Region *region, uint64_t address)
{
    const char *const texts[] = {region->kind, region->name, region->file, region->function,
                                 region->clauses};
    enum { TEXTS = sizeof texts / sizeof *texts };
    size_t size = sizeof(RegionRecord);
    for (int index = 0; index < TEXTS; index++)
        size += strlen(texts[index]) + 1;
    RegionRecord *record = store_record_locked(&process->now.store.records, size);
    if (!record || !table_add(&process->now.regions, region->id, record))
        return NULL;

    *record = (RegionRecord){.record = record->record,
                             .id = region->id,
                             .address = address,
                             .flags = region->flags,
                             .first_line = region->first_line,
                             .last_line = region->last_line,
                             .filtered = filter_excludes(process->settings.filter, region),
                             .text = sizeof *record};
    char *text = (char *)(record + 1);
    for (int index = 0; index < TEXTS; index++)
        text = stpcpy(text, texts[index]) + 1;
    if (strcmp(region->kind, "critical") == 0)
        record->lock = critical_lock(region->name, record);
    store_publish(&record->record, RECORD_REGION);
    return record;
}

static struct pomp_region unpacked(Region *region)
{
    struct pomp_region plain = *region;
    plain.flags &= ~(unsigned)POMP_PACKED;
    plain.kind = pomp_text(region, &region->kind);
    plain.name = pomp_text(region, &region->name);
    plain.file = pomp_text(region, &region->file);
    plain.function = pomp_text(region, &region->function);
    plain.clauses = pomp_text(region, &region->clauses);
    return plain;
}

const RegionRecord *tree_region(Region *region, uint64_t address)
{
    struct pomp_region plain = unpacked(region);
    Manners manners;
    guest_lock(&manners);
    const RegionRecord *record = table_find(&process->now.regions, region->id);
    if (!record)
        record = register_region(&plain, address);
    guest_unlock(&manners);
    return record;
}

bool tree_plant(Lane *lane)
{
    /* Neither is published: they are no call paths. */
    lane->root = store_record_locked(&lane->records, sizeof(Node));
    lane->hidden = store_record_locked(&lane->records, sizeof(Node));
    if (!lane->root || !lane->hidden || !table_make(&lane->edges))
        return false;
    lane->root->salt = hash_number(0);
    lane->home = lane->root;
    return true;
}

/*
 * The ancestor that a recursive visit is folded into. Only a team looks beyond the nearest team or
 * task, since the frames out there may be on another thread.
 */
static Node *recursion_target(Node *parent, const Node *model)
{
    if (model->traits & (NODE_TASK | NODE_BORROWED))
        return NULL;
    for (Node *node = parent; node->region && !(node->traits & NODE_BORROWED);
         node = node->parent) {
        if (node->region == model->region && node->part == model->part)
            return node;
        if ((node->traits & (NODE_TEAM | NODE_TASK)) && !(model->traits & NODE_TEAM))
            break;
    }
    return NULL;
}

static Node *make_node(Lane *lane, Node *parent, const Node *model, uint64_t path)
{
    /* Teams hold the threads' trees together, so no filter applies to them. */
    bool of_team = (model->traits & (NODE_TEAM | NODE_BORROWED)) ||
                   ((parent->traits & NODE_TEAM) && parent->region == model->region);
    if (model->region->filtered && !of_team)
        return lane->hidden;
    Node *node = store_lane_record(lane, sizeof(Node));
    if (!node)
        return lane->hidden;
    Node *target = recursion_target(parent, model);
    *node = (Node){.record = node->record,
                   .min = UINT64_MAX,
                   .salt = target ? target->salt : hash_number(path),
                   .number = target ? target->number : lane->node_count++,
                   .region = model->region,
                   .parent = parent,
                   .target = target,
                   .thread = lane->thread.index,
                   .part = model->part,
                   .traits = model->traits};
    node->head = log_head(LOG_FIRST_NODE + (uint64_t)node->number);
    walk_admit(node, model->region->id);
    budget_admit(lane, node);
    store_publish(&node->record, RECORD_NODE);
    return node;
}

Node *tree_child_like(Lane *lane, Node *parent, const Node *model)
{
    /* A thread may also visit a path that it borrows, and the two must not share their time. */
    uint64_t key = tree_key(model->region->id, model->part);
    uint64_t path = parent->salt + (model->traits & NODE_BORROWED ? hash_number(key) : key);
    Node *node = table_find(&lane->edges, path);
    if (node)
        return node;
    node = make_node(lane, parent, model, path);
    return table_add(&lane->edges, path, node) ? node : lane->hidden;
}

Node *tree_child(Lane *lane, Node *parent, Region *region, RegionPart part, unsigned traits)
{
    Node *node = table_find(&lane->edges, parent->salt + tree_key(region->id, part));
    if (node)
        return node;
    Node model = {
        .region = tree_region(region, 0), .part = (uint16_t)part, .traits = (uint16_t)traits};
    return model.region ? tree_child_like(lane, parent, &model) : lane->hidden;
}

static Node *borrow_path(Lane *lane, const Node *path)
{
    if (!path->region)
        return lane->root;
    Node *parent = borrow_path(lane, path->parent);
    Node model = {.region = path->region, .part = path->part, .traits = NODE_BORROWED};
    return parent == lane->hidden ? parent : tree_child_like(lane, parent, &model);
}

Node *tree_copy_path(Lane *lane, const Node *path)
{
    Node *parent = borrow_path(lane, path->parent);
    return parent == lane->hidden ? parent : tree_child_like(lane, parent, path);
}
