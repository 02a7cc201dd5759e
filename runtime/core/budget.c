/*
 * The budget. Each node has a bank of timed visits, which fills as time passes. While there is
 * something in it, every visit is timed. When it is empty, visits are timed at random, at most as
 * often as it would fill, until they have become rare or long. A thread whose nodes together spend
 * too much slows the filling of them all.
 */
#include "runtime/core/budget.h"

#include "runtime/core/lane.h"
#include "runtime/core/log.h"
#include "runtime/core/tree.h"

enum {
    BANK_SIZE = 1024,
    EXACT_REVIEW = 64,
    SAMPLED_REVIEW = 8,
    REHEARSALS = 2,
    LEAST_SAMPLE = 16,
    LARGEST_THRIFT = 4,
    HOSTING_COST = 3,
    DELAY_FACTOR = 3,
    LONGEST_INTERVAL = 16384,
    LONGEST_THRIFTY_INTERVAL = 1024,
    LONGEST_UNSEEN = 512, /* visits between two looks at the clock */
    LONGEST_STRIDE = 32,
    NODES_SHARING = 2, /* one node may spend this fraction of the budget */
    WINDOW_GAPS = 256,
    LARGEST_SLOWDOWN = 1024
};

static double share(void)
{
    return process->settings.budget / 100;
}

/* The ticks that earn one timed visit when the thread is within its budget; 0 without one. */
static double least_gap(void)
{
    return share() > 0 ? NODES_SHARING * process->now.record->costs.timed / share() : 0;
}

uint16_t budget_stride(uint64_t ticks)
{
    double stride = least_gap() / 4 / (double)MAX(ticks, 1);
    return (uint16_t)MAX(1, MIN(stride, LONGEST_STRIDE));
}

/* The cost of timing a visit, in plain visits. */
static int visit_cost(const Node *node)
{
    if (node->traits & NODE_TEAM)
        return 6;
    if (node->traits & NODE_TASK)
        return 4;
    return node->traits & NODE_HAS_PARTS ? 2 : 1;
}

/* The same for a sample and its rehearsals, which are rare enough to find the code cold. */
static double sample_cost(const Node *node)
{
    if (node->traits & NODE_TEAM)
        return 128;
    return node->traits & NODE_HAS_PARTS ? 96 : 48;
}

/* A node whose mean is known to better than 2% needs less than its share of the budget. */
static double thrift(const Sample *sample)
{
    const double good_enough = 0.02 * 0.02;
    if (sample->count < LEAST_SAMPLE)
        return 1;
    double squared_mean = sample->sum * sample->sum / sample->weight / sample->weight;
    double variance = (sample->squares / sample->weight - squared_mean) / (double)sample->count;
    return MAX(1, MIN(good_enough * squared_mean / MAX(variance, 1e-9), LARGEST_THRIFT));
}

/* The visits before the next sample. No shortcut may take one that folds far. */
static uint32_t *visits_left(Node *node)
{
    return tree_folds_far(node) ? &node->folding_left : &node->spot.left;
}

static void set_interval(Lane *lane, Node *node, uint16_t interval)
{
    bool skipped = node->interval > 1;
    node->interval = interval;
    *visits_left(node) = node->rehearsals = node->stretch_left = 0;
    bool leads = node->part == PART_WHOLE || node->part == PART_CREATE;
    node->always_timed = interval <= 1 && leads && !tree_folds_far(node);
    if (interval > 1)
        budget_draw(lane, node);
    if (lane->traced && skipped != (interval > 1))
        log_event(lane, skipped ? TRACE_SKIP_END : TRACE_SKIP_BEGIN, lane->log.time,
                  &(uint64_t){node->number}, 1);
}

void budget_admit(Lane *lane, Node *node)
{
    set_interval(lane, node, least_gap() > 0);
    lane->spending.long_ticks = (uint64_t)least_gap();
    node->bank = BANK_SIZE;
    node->review = EXACT_REVIEW;
    node->reviewed_at = lane->thread.last;
    if (lane->traced && (node->traits & (NODE_TEAM | NODE_SYNCHRONISES)))
        for (; node && node->region; node = node->parent)
            set_interval(lane, node, 0);
}

static void grant_visits(const Lane *lane, Node *node, uint32_t visits)
{
    *visits_left(node) = MIN(visits, LONGEST_UNSEEN);
    node->stretch_left = visits - *visits_left(node);
    node->checked_at = lane->thread.last;
}

void budget_draw(Lane *lane, Node *node)
{
    /* Gaps of random length keep the sample from falling into step with the program. */
    uint64_t random = hash_number(lane->spending.random++) >> 32;
    grant_visits(lane, node, (uint32_t)(random * (2U * node->interval - 1) >> 32));
}

static void update_guess(Node *node)
{
    double mean = 0;
    if (node->sample.weight > 0)
        mean = node->sample.sum / node->sample.weight;
    else if (node->exact)
        mean = (double)node->ticks / (double)node->exact - process->now.record->costs.inside;
    node->guess = (uint64_t)MAX(mean + 0.5, 0);
}

uint64_t budget_add_sample(Lane *lane, const Frame *frame, uint64_t ticks)
{
    /* The visits that this one stands for did not read the clock. */
    double value = (double)ticks - (uint32_t)(lane->burden - frame->burden);
    double weight = frame->weight;
    Node *node = frame->node;
    if (!(frame->state & FRAME_RESUMED)) {
        node->sample.count++;
        node->sample.weight += weight;
        node->sample.weight_squares += weight * weight;
    }
    node->sample.sum += weight * value;
    node->sample.squares += weight * value * value;
    update_guess(node);
    /* Visits have become rare, so they may be worth timing again. */
    if (node->interval > 1 && (double)(lane->thread.last - node->reviewed_at) >
                                  BANK_SIZE * visit_cost(node) * lane->spending.gap)
        node->review = 1;
    return (uint64_t)MAX(value, 0);
}

static void review_thread(Spending *spending, uint64_t now)
{
    double least = least_gap();
    double elapsed = (double)(now - spending->window_start);
    if (elapsed > WINDOW_GAPS * least) {
        double pressure = spending->spent / (elapsed * share());
        spending->gap *= MAX(0.5, MIN(pressure, 2));
        spending->spent = 0;
        spending->window_start = now;
    }
    spending->gap = MAX(least, MIN(spending->gap, LARGEST_SLOWDOWN * least));
}

/*
 * Visits that were not timed have taken far longer than usual to pass. Either one was long, or the
 * parent was busy between two; the estimate's error must allow for the first.
 */
static void note_delay(const Lane *lane, const Frame *frame, uint32_t visits)
{
    Node *node = frame->node;
    const Frame *parent = frame - 1;
    double elapsed = (double)(lane->thread.last - node->reviewed_at);
    double usual = (double)node->period * visits;
    bool one_parent_visit = parent == lane->thread.stack->frames ||
                            ((parent->state & FRAME_EXACT) &&
                             parent->start + lane->thread.task_ticks < node->reviewed_at);
    if (node->interval > 1 && elapsed > DELAY_FACTOR * usual && one_parent_visit &&
        !(node->traits & NODE_TASK))
        node->doubt += (uint64_t)(elapsed - usual);
    node->period =
        (float)((usual > 0 ? MIN(elapsed, DELAY_FACTOR * usual) : elapsed) / MAX(visits, 1));
}

static void begin_period(const Lane *lane, Node *node)
{
    node->review = node->interval == 1 ? EXACT_REVIEW : SAMPLED_REVIEW;
    node->reviewed_at = lane->thread.last;
    node->reviewed_visits = (uint32_t)tree_visits(node);
    node->hosted = 0;
}

/* Samples can be thousands of visits apart. If visits slow down between two, some are timed now. */
static void check_pace(Lane *lane, const Frame *frame)
{
    Node *node = frame->node;
    double elapsed = (double)(lane_now(lane) - node->checked_at);
    double affordable = 2.0 * EXACT_REVIEW * visit_cost(node) * lane->spending.gap;
    if (elapsed < MAX(affordable, DELAY_FACTOR * LONGEST_UNSEEN * (double)node->period)) {
        grant_visits(lane, node, node->stretch_left - 1);
        return;
    }
    note_delay(lane, frame, (uint32_t)tree_visits(node) - node->reviewed_visits);
    set_interval(lane, node, 1);
    begin_period(lane, node);
}

bool budget_samples(Lane *lane, Frame *frame)
{
    Node *node = frame->node;
    uint32_t *left = visits_left(node);
    if (*left) {
        --*left;
        return false;
    }
    if (node->stretch_left) {
        check_pace(lane, frame);
        return false;
    }
    frame->weight = 0;
    if (node->rehearsals++ < REHEARSALS)
        return true;
    frame->weight = node->interval + REHEARSALS;
    node->rehearsals = 0;
    budget_draw(lane, node);
    return true;
}

/* What a node has done since its last review, in plain visits that were timed. */
typedef struct {
    double earned;
    double spent;
    double hosting; /* in one visit */
    uint32_t visits;
    bool was_long; /* its last visit, enough to pay for itself whatever other nodes spend */
} Account;

static uint16_t next_interval(Node *node, const Account *account)
{
    double earned = MAX(account->earned, 1e-9);
    if (node->interval == 1) {
        earned = account->was_long ? MAX(earned, 2 * EXACT_REVIEW) : earned;
        node->bank = (int16_t)MAX(0, MIN(node->bank + earned - account->spent, BANK_SIZE));
        if (node->bank > 0)
            return 1;
    } else if (account->was_long || earned > 2 * (1 + account->hosting) * account->visits) {
        return 1;
    }
    double sample = sample_cost(node) / visit_cost(node) + account->hosting;
    double interval = sample * account->visits / earned;
    /* The longer the interval, the later a change in the visits is seen. */
    interval = MAX(interval, MIN(interval * thrift(&node->sample), LONGEST_THRIFTY_INTERVAL));
    return (uint16_t)MAX(2, MIN(interval, LONGEST_INTERVAL));
}

void budget_review(Lane *lane, const Frame *frame, uint64_t ticks)
{
    Node *node = frame->node;
    if (!node->interval) {
        node->review = UINT32_MAX;
        return;
    }
    uint64_t now = lane->thread.last;
    double count = node->interval > 1 ? SAMPLED_REVIEW : EXACT_REVIEW;
    double cost = visit_cost(node);
    Account account = {.hosting = (double)node->hosted * HOSTING_COST / count,
                       .visits = (uint32_t)tree_visits(node) - node->reviewed_visits,
                       .was_long = (double)ticks > cost * least_gap()};
    account.spent = count * ((node->interval > 1 ? sample_cost(node) / cost : 1) + account.hosting);
    lane->spending.spent += account.spent * cost * process->now.record->costs.timed;
    review_thread(&lane->spending, now);
    note_delay(lane, frame, account.visits);
    account.earned = (double)(now - node->reviewed_at) / (cost * lane->spending.gap);
    set_interval(lane, node, next_interval(node, &account));

    update_guess(node);
    begin_period(lane, node);
}
