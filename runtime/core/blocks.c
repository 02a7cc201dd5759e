/* Constructs that are one plain visit, from an opening call to a closing one. */
#include "runtime/core/warm.h"

static void open_block(Region *region)
{
    event_open(region, PART_WHOLE, 0);
}

static void open_brief(Region *region)
{
    event_open(region, PART_WHOLE, OPEN_BRIEF);
}

static void close_block(Region *region)
{
    event_close(region, PART_WHOLE);
}

#define BLOCK_CALLS(opening, closing, opener)                                                      \
    void pomp_##opening(Region *region) __attribute__((alias(#opener)));                           \
    void pomp_##closing(Region *region) __attribute__((alias("close_block")))

BLOCK_CALLS(begin, end, open_block);
BLOCK_CALLS(section_begin, section_end, open_block);
BLOCK_CALLS(master_begin, master_end, open_block);
BLOCK_CALLS(masked_begin, masked_end, open_block);
BLOCK_CALLS(target_enter, target_exit, open_block);
BLOCK_CALLS(atomic_enter, atomic_exit, open_brief);
BLOCK_CALLS(flush_enter, flush_exit, open_brief);
BLOCK_CALLS(taskwait_enter, taskwait_exit, open_brief);
BLOCK_CALLS(taskyield_enter, taskyield_exit, open_brief);

/* The directive may not return, so its visit takes no time. */
void pomp_cancel(Region *region)
{
    Lane *lane = lane_claim();
    if (lane) {
        frames_open(lane, region, PART_WHOLE, OPEN_BRIEF);
        frames_pop(lane, lane->thread.last);
        lane_release(lane);
    }
}
