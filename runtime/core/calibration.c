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
    SAMPLED_VISITS = 24,
    SAMPLED_INTERVAL = 2,
    WORK = 16,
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
    walk_put_aside(lane);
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

static void work(int steps)
{
    static uint64_t state = 1;
    uint64_t number = state;
    for (int step = 0; step < steps; step++) {
        number *= number | 3;
        __asm__ volatile("" : "+r"(number));
    }
    state = number;
}

/* The ticks that one visit took, with so many steps of work in it. */
static double time_visits(Lane *lane, int visits, int steps)
{
    /* The pointers stand in for the calls of a program into a shared library. */
    void (*volatile begin)(Region *) = blocks_open;
    void (*volatile end)(Region *) = blocks_close;
    uint64_t start = clock_read(lane->cycles);
    for (int visit = 0; visit < visits; visit++) {
        begin(&probe);
        if (steps)
            work(steps);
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
    *least = MIN(*least, MAX(value, 0));
}

typedef struct {
    Costs costs;
    double step;
    double timed_work; /* what a timed visit sees of some work */
    double sampled_work;
} Findings;

static void time_events(Rig *rig, Findings *least)
{
    Lane *lane = &rig->lane;
    lower(&least->costs.clock, time_clock(process->now.cycles));

    /* Timing a batch takes one reading more. */
    reset(rig, 0);
    lower(&least->costs.timed, time_visits(lane, VISITS, 0) - least->costs.clock / VISITS);
    lower(&least->costs.inside, (double)rig->node.ticks / VISITS);

    rig->node.always_timed = false;
    rig->node.spot.left = UINT32_MAX;
    double reading = least->costs.clock / COUNTED_VISITS;
    lower(&least->costs.counted, time_visits(lane, COUNTED_VISITS, 0) - reading);
    lower(&least->step, time_steps(lane) - reading);
}

static void time_samples(Rig *rig, Findings *least)
{
    reset(rig, 0);
    time_visits(&rig->lane, VISITS, WORK);
    lower(&least->timed_work, (double)rig->node.ticks / VISITS);

    reset(rig, SAMPLED_INTERVAL);
    time_visits(&rig->lane, SAMPLED_VISITS, WORK);
    lower(&least->sampled_work, rig->node.sample.sum / rig->node.sample.weight);

    reset(rig, SAMPLED_INTERVAL);
    time_visits(&rig->lane, SAMPLED_VISITS, 0);
    lower(&least->costs.sampled, rig->node.sample.sum / rig->node.sample.weight);
}

static void run_batches(void (*batch)(Rig *, Findings *), Findings *least)
{
    /* Too large for a small thread's stack; the process's lock guards it. */
    static Rig rig;
    Lane *lane = current_lane;
    current_lane = &rig.lane;
    for (int count = 0; count < BATCHES; count++)
        batch(&rig, least);
    walk_put_aside(&rig.lane);
    current_lane = lane;
}

void budget_calibrate(ProcessRecord *record)
{
    Findings least = {{DBL_MAX, DBL_MAX, DBL_MAX, DBL_MAX, DBL_MAX}, DBL_MAX, DBL_MAX, DBL_MAX};
    run_batches(time_events, &least);
    run_batches(time_samples, &least);
    /* A sample waits for the work in it to finish, but must show what timing every visit would. */
    double by_sample = least.sampled_work - least.costs.sampled;
    double by_timing = least.timed_work - least.costs.inside;
    record->overlap = MAX(0, MIN(by_sample - by_timing, least.costs.clock));
    least.costs.sampled += record->overlap;
    record->costs = least.costs;
    record->step_cost = least.step;
}

void budget_calibrate_again(ProcessRecord *record)
{
    Findings least = {.costs = record->costs, .step = record->step_cost};
    if (pomp_walker.state != WALKER_STANDING)
        return;
    run_batches(time_events, &least);
    record->costs = least.costs;
    record->step_cost = least.step;
}
