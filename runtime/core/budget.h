/* Decides which visits are timed, so that timing stays within POMP_BUDGET. */
#ifndef OPARI_CORE_BUDGET_H
#define OPARI_CORE_BUDGET_H

#include "runtime/core/tree.h"

/* Puts a new node under the budget. */
void budget_admit(Lane *lane, Node *node);

/* Picks the next visit of a sampled node to be timed. */
void budget_draw(Lane *lane, Node *node);

/*
 * Whether this visit to a sampled node is timed. The frame's weight is then the number of visits
 * that it stands for, or 0 if it only warms the code and the processor's predictions for one that
 * does.
 */
bool budget_samples(Lane *lane, Frame *frame);

/* Adds a sampled visit, or a piece of one. Returns its ticks without those of timing it. */
uint64_t budget_add_sample(Lane *lane, const Frame *frame, uint64_t ticks);

/* Sets a node's interval anew, when its review is due. Its frame has closed after these ticks. */
void budget_review(Lane *lane, const Frame *frame, uint64_t ticks);

/* The iterations of this length that may pass between two readings of the clock. */
uint16_t budget_stride(uint64_t ticks);

/* Measures the costs of this process's events, in about 80 microseconds. Needs the lock held. */
void budget_calibrate(ProcessRecord *record);

/* Lowers those that were measured while the processor was slow, as it often is at the start. */
void budget_calibrate_again(ProcessRecord *record);

#endif
