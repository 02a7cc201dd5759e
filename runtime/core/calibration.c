/* Measures what events cost, by sending some through the real calls on a lane that is no thread's.
 */
#include "runtime/core/blocks.h"
#include "runtime/core/budget.h"
#include "runtime/core/frames.h"
#include "runtime/core/walk.h"

#include <float.h>

/* The cheapest of several short batches is the one that nothing interrupted. */
enum {
    BATCHES = 6,
    VISITS = 32,
    COUNTED_VISITS = 64,
    SAMPLED_VISITS = 256,
    SAMPLED_INTERVAL = 16,
    EVENT_BYTES = 8
};

typedef struct {
    Lane lane;
    Node root;
    Node node;
    Frame frames[2];
    Slot edge;
    Chunk chunk;
    uint8_t events[2 * VISITS * EVENT_BYTES + LOG_LONGEST_EVENT];
} Rig;

static Region probe = {.id = 1};

static void reset(Rig *rig, uint16_t interval)
{
    Lane *lane = &rig->lane;
    if (walk_land(lane))
        lane_release(lane);
    rig->node = (Node){.parent = &rig->root,
                       .review = UINT32_MAX,
                       .interval = interval,
                       .always_timed = !interval,
                       .head = log_head(LOG_FIRST_NODE)};
    walk_admit(&rig->node, probe.id);
    rig->edge = (Slot){1 + probe.id, &rig->node};
    rig->root.salt = 1;
    rig->frames[0] = (Frame){.node = &rig->root, .salt = 1};
    lane->edges = (Table){.slots = &rig->edge};
    lane->thread.top = rig->frames;
    lane->last_frame = rig->frames + 1;
    lane->cycles = process->now.cycles;
    lane->spending.gap = DBL_MAX;
    lane->traced = process->now.record->traced && !interval ? FRAME_TRACED : 0;
    lane->log = (Log){.next = rig->events,
                      .limit = rig->events + sizeof rig->events - LOG_LONGEST_EVENT,
                      .chunk = &rig->chunk,
                      .time = lane_now(lane)};
    if (interval)
        budget_draw(lane, &rig->node);
}

/* The ticks that one visit took. */
static double time_visits(Lane *lane, int visits)
{
    /* The pointers stand in for the calls of a program into a shared library. */
    void (*volatile begin)(Region *) = blocks_open;
    void (*volatile end)(Region *) = blocks_close;
    uint64_t start = clock_read(lane->cycles);
    for (int visit = 0; visit < visits; visit++) {
        begin(&probe);
        end(&probe);
    }
    return (double)(clock_read(lane->cycles) - start) / visits;
}

#define STEP(step)                                                                                 \
    (pomp_walker.state == POMP_WALKER_COUNTING && (pomp_walk_enter(), pomp_walk_leave(step)))

/* The same for visits that a program counts by itself. */
static double time_steps(Lane *lane)
{
    uint64_t start = clock_read(lane->cycles);
    for (int visit = 0; visit < COUNTED_VISITS; visit++) {
        if (!STEP(pomp_step_open(probe.id)))
            blocks_open(&probe);
        if (!STEP(pomp_step_close(probe.id, 0, 0)))
            blocks_close(&probe);
    }
    return (double)(clock_read(lane->cycles) - start) / COUNTED_VISITS;
}

static double time_clock(bool cycles)
{
    uint64_t start = clock_read(cycles);
    uint64_t end = start;
    for (int reading = 0; reading < VISITS; reading++)
        end = clock_read(cycles);
    return (double)(end - start) / VISITS;
}

static void lower(double *least, double value)
{
    *least = MIN(*least, value);
}

static void run_batch(Rig *rig, Costs *least, double *step)
{
    lower(&least->clock, time_clock(process->now.cycles));

    reset(rig, 0);
    lower(&least->timed, time_visits(&rig->lane, VISITS));
    lower(&least->inside, (double)rig->node.ticks / VISITS);

    reset(rig, SAMPLED_INTERVAL);
    time_visits(&rig->lane, SAMPLED_VISITS);
    lower(&least->sampled, rig->node.sample.sum / rig->node.sample.weight);

    rig->node.spot.left = UINT32_MAX;
    lower(&least->counted, time_visits(&rig->lane, COUNTED_VISITS));
    lower(step, time_steps(&rig->lane));
}

void budget_calibrate(ProcessRecord *record)
{
    /* Too large for a small thread's stack; the process's lock guards it. */
    static Rig rig;
    Costs least = {DBL_MAX, DBL_MAX, DBL_MAX, DBL_MAX, DBL_MAX};
    double step = DBL_MAX;
    Lane *lane = current_lane;
    current_lane = &rig.lane;
    for (int batch = 0; batch < BATCHES; batch++)
        run_batch(&rig, &least, &step);
    if (walk_land(&rig.lane))
        lane_release(&rig.lane);
    current_lane = lane;
    /* Timing a batch took one reading more. */
    least.timed = MAX(least.timed - least.clock / VISITS, 0);
    least.counted = MAX(least.counted - least.clock / COUNTED_VISITS, 0);
    record->costs = least;
    record->step_cost = MAX(step - least.clock / COUNTED_VISITS, 0);
}
