/* Starts a walk, mends its guesses, and lands it. */
#include "runtime/core/walk.h"

#include "runtime/core/frames.h"
#include "runtime/core/store.h"
#include "runtime/core/teams.h"

_Thread_local struct pomp_walker pomp_walker;
struct pomp_spot walk_nowhere = {.inside = {&walk_nowhere, &walk_nowhere}};
bool walk_may_inline;

void pomp_can_walk(void)
{
}

void walk_admit(Node *node, uint64_t id)
{
    node->spot = (struct pomp_spot){.inside = {&node->spot, &walk_nowhere},
                                    .after = {&node->parent->spot, &walk_nowhere},
                                    .id = id};
}

/* Parts and constructs can follow a frame only if it is plainly counted or timed exactly. */
static unsigned base_mode(const Lane *lane, const Frame *frame, const Node *node)
{
    unsigned timing = frame->state & ~(unsigned)(FRAME_TEAM | FRAME_WORKER | FRAME_FOLLOWS);
    if (frame->key != node->spot.id || (timing && timing != (FRAME_EXACT | lane->traced)))
        return POMP_SPOT_BASE;
    return POMP_SPOT_BASE | (timing ? POMP_SPOT_TIMED : POMP_SPOT_COUNTED) |
           (frame->state & FRAME_TEAM ? SPOT_TEAM : 0U);
}

void walk_start(Lane *lane)
{
    Node *base = tree_home_of(lane->thread.top->node);
    base->spot.mode = base_mode(lane, lane->thread.top, base);
    if (lane->start.open != &base->spot)
        lane->start = (struct pomp_place){&base->spot, &walk_nowhere};
    walk_set_state(POMP_WALKER_BUSY);
    pomp_walker.at = &lane->start;
    pomp_walker.gate = (const unsigned char *)&lane->gate;
    lane->walker = &pomp_walker;
}

Lane *walk_claim_anew(RegionPart part)
{
    Lane *lane = lane_claim_quickly();
    if (!lane)
        return NULL;
    const Frame *top = lane->thread.top;
    if (!top->salt || (part != PART_WHOLE && (top->state & FRAME_SAMPLED))) {
        lane_release(lane);
        return NULL;
    }
    walk_start(lane);
    return lane;
}

/* A region that the filter leaves out still has a spot, in a node that no reader sees. */
static bool is_ghost(const struct pomp_spot *spot)
{
    return spot->id && (walk_node(spot)->traits & NODE_GHOST);
}

static Node *ghost_child(Lane *lane, Node *parent, uint64_t id, RegionPart part)
{
    uint64_t path = hash_number(parent->salt + tree_key(id, part) + NODE_GHOST);
    Node *ghost = table_find(&lane->edges, path);
    if (ghost || !(ghost = store_lane_record(lane, sizeof *ghost)))
        return ghost;
    *ghost = (Node){.record = ghost->record,
                    .salt = path,
                    .parent = parent,
                    .part = (uint16_t)part,
                    .traits = NODE_GHOST};
    walk_admit(ghost, id);
    ghost->spot.left = part == PART_WHOLE ? UINT32_MAX : 0;
    return table_add(&lane->edges, path, ghost) ? ghost : NULL;
}

struct pomp_spot *walk_child(Lane *lane, Node *parent, Region *region, RegionPart part)
{
    Node *node = NULL;
    if (is_ghost(&parent->spot)) {
        /* Other regions in it belong to its parent, and so cannot lead back to it. */
        if (part != PART_WHOLE && parent->spot.id == region->id)
            node = ghost_child(lane, parent, region->id, part);
    } else {
        node = table_find(&lane->edges, parent->salt + tree_key(region->id, part));
        /* For a construct that ends its region, see walk_passes_over. */
        if (node == lane->hidden)
            node = part == PART_WHOLE && !(region->flags & POMP_ENDS_REGION)
                       ? ghost_child(lane, parent, region->id, part)
                       : NULL;
    }
    return node && !node->target ? &node->spot : NULL;
}

void walk_learn(Lane *lane, Region *region, RegionPart part)
{
    struct pomp_place *place = pomp_walker.at;
    if (!place->open->mode || (place->open->mode & SPOT_CLOSING))
        return;
    struct pomp_spot *spot = walk_child(lane, walk_node(place->open), region, part);
    if (spot)
        place->guess = spot;
}

bool walk_passes_over(Lane *lane, Region *region)
{
    const struct pomp_spot *team = walk_open_spot();
    return (region->flags & POMP_ENDS_REGION) && (team->mode & SPOT_TEAM) &&
           table_find(&lane->edges, walk_node(team)->salt + region->id) == lane->hidden;
}

/* Tasks can run only directly in a part or a barrier, so these need no credit. */
static bool is_brief(const Node *node)
{
    return node->part != PART_WHOLE || node->traits == NODE_SYNCHRONISES;
}

static void land_timing(Lane *lane, Frame *frame, unsigned mode)
{
    Node *node = frame->node;
    frame->start = node->since - lane->thread.task_ticks;
    node->since = 0;
    atomic_signal_fence(memory_order_release);
    frame->state = FRAME_EXACT | lane->traced |
                   (mode & (POMP_SPOT_PART | SPOT_FOLLOWS) ? FRAME_FOLLOWS : 0U) |
                   (mode & SPOT_FINISHED ? FRAME_FINISHED : 0U);
    if (!is_brief(node) && !(mode & SPOT_TEAM))
        lane->credit = TASK_CREDIT;
}

static void land_visits(Lane *lane, const struct pomp_spot *spot)
{
    unsigned mode = spot->mode;
    if (mode & POMP_SPOT_BASE)
        return;
    if (!(mode & SPOT_WORKER))
        land_visits(lane, spot->after.open);
    Node *node = walk_node(spot);
    uint64_t key = tree_key(spot->id, node->part);
    Frame *frame = is_ghost(spot) ? frames_hide(lane, key) : frames_push(lane, node, key);
    if (mode & POMP_SPOT_TIMED)
        land_timing(lane, frame, mode);
    if (mode & SPOT_WORKER)
        team_enter_counted(lane, frame, lane->team);
    else if (mode & SPOT_TEAM)
        team_land(lane, frame);
    if (mode & SPOT_CLOSING)
        team_close_with(frame);
}

static void land(Lane *lane, struct pomp_walker *walker)
{
    land_visits(lane, walker->at->open);
    walk_forget(lane, walker);
}

bool walk_land(Lane *lane)
{
    struct pomp_walker *walker = lane->walker;
    if (!walker || !walk_is_idle(walker->state))
        return false;
    walker->state = POMP_WALKER_BUSY;
    atomic_signal_fence(memory_order_seq_cst);
    /* A signal handler may have come just before, and landed. */
    if (lane->walker != walker) {
        walker->state = WALKER_STANDING;
        return !lane->busy;
    }
    land(lane, walker);
    return true;
}

void walk_put_aside(Lane *lane)
{
    if (walk_land(lane))
        lane_release(lane);
}

void walk_stop(void)
{
    Lane *lane = walk_lane();
    /* A signal handler can land between a step's look at the state and its claim. */
    if (lane->walker != &pomp_walker) {
        walk_set_state(WALKER_STANDING);
        return;
    }
    struct pomp_spot *guess = pomp_walker.at->guess;
    if (is_ghost(guess) && walk_node(guess)->part == PART_WHOLE)
        guess->left = UINT32_MAX;
    land(lane, &pomp_walker);
    lane_release(lane);
}
