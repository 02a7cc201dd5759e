/* Constructs that are one plain visit, from an opening call to a closing one. */
#include "runtime/core/blocks.h"

#include "runtime/core/steps.h"
#include "runtime/core/warm.h"

GENERAL void open_anyhow(Region *region, unsigned how)
{
    Lane *lane = walk_claim(region, PART_WHOLE);
    if (!WALK(lane, step_open(lane, region->id, 0), pomp_step_open(region->id)))
        event_open(region, PART_WHOLE, how);
}

/* Blocks may well be recursive or in tasks, so a thread that has frames tends to stay with them. */
HOT void open_with(Region *region, unsigned how)
{
    bool done;
    if (pomp_walker.state == WALKER_STANDING) {
        Lane *lane = lane_claim_quickly();
        done = lane &&
               warm_done(lane, warm_open(lane, region->id, how | OPEN_MAY_WALK, TRACE_ENTER, 0));
    } else {
        done = WALK_QUICKLY(step_open(walk_lane(), region->id, STEP_QUICK),
                            pomp_step_open(region->id));
    }
    if (!done)
        open_anyhow(region, how);
}

void blocks_open(Region *region)
{
    open_with(region, 0);
}

static void open_brief(Region *region)
{
    open_with(region, OPEN_BRIEF);
}

GENERAL void close_anyhow(Region *region)
{
    Lane *lane = walk_resume();
    if (!WALK(lane, step_close(lane, region->id, 0), pomp_step_close(region->id, 0, 0)))
        event_close(region, PART_WHOLE);
}

void blocks_close(Region *region)
{
    if (pomp_walker.state == WALKER_STANDING)
        event_close(region, PART_WHOLE);
    else if (!WALK_QUICKLY(step_close(walk_lane(), region->id, STEP_QUICK),
                           pomp_step_close(region->id, 0, 0)))
        close_anyhow(region);
}

/* Tasks run in these, so they would only end a walk. */
static void open_wait(Region *region)
{
    event_open(region, PART_WHOLE, OPEN_BRIEF);
}

static void close_wait(Region *region)
{
    event_close(region, PART_WHOLE);
}

#define BLOCK_CALLS(opening, closing, opener, closer)                                              \
    void pomp_##opening(Region *region) __attribute__((alias(#opener)));                           \
    void pomp_##closing(Region *region) __attribute__((alias(#closer)))

BLOCK_CALLS(begin, end, blocks_open, blocks_close);
BLOCK_CALLS(section_begin, section_end, blocks_open, blocks_close);
BLOCK_CALLS(master_begin, master_end, blocks_open, blocks_close);
BLOCK_CALLS(masked_begin, masked_end, blocks_open, blocks_close);
BLOCK_CALLS(target_enter, target_exit, blocks_open, blocks_close);
BLOCK_CALLS(atomic_enter, atomic_exit, open_brief, blocks_close);
BLOCK_CALLS(flush_enter, flush_exit, open_brief, blocks_close);
BLOCK_CALLS(taskwait_enter, taskwait_exit, open_wait, close_wait);
BLOCK_CALLS(taskyield_enter, taskyield_exit, open_wait, close_wait);

/* The directive may not return, so its visit takes no time. */
void pomp_cancel(Region *region)
{
    Lane *lane = lane_claim();
    if (lane) {
        frames_open(lane, region, PART_WHOLE, OPEN_BRIEF);
        frames_pop(lane, lane->thread.last);
        lane_finish(lane);
    }
}
