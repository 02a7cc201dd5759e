/* Decides which visits are timed, so that timing stays within POMP_BUDGET. */
#ifndef OPARI_CORE_BUDGET_H
#define OPARI_CORE_BUDGET_H

#include "runtime/core/tree.h"

/* Puts a new node under the budget. */
void budget_admit(Lane *lane, Node *node);

/* The visits before the next sample. No shortcut may take one that folds far. */
HOT uint32_t *budget_visits_left(Node *node)
{
    return tree_folds_far(node) ? &node->folding_left : &node->spot.left;
}

/* Picks the next visit of a sampled node to be timed. */
void budget_draw(Lane *lane, Node *node);

/* Adds a sampled visit, or a piece of one, that took these ticks. */
void budget_add_sample(Lane *lane, const Frame *frame, uint64_t ticks);

/* Sets a node's interval anew, when its review is due. Its frame has closed after these ticks. */
void budget_review(Lane *lane, const Frame *frame, uint64_t ticks);

/* The iterations of this length that may pass between two readings of the clock. */
uint16_t budget_stride(uint64_t ticks);

/* Measures the costs of this process's events, in about 40 microseconds. */
void budget_calibrate(ProcessRecord *record);

#endif
