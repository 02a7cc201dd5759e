/* A thread's call-path tree, and the process's regions. */
#ifndef OPARI_CORE_TREE_H
#define OPARI_CORE_TREE_H

#include "runtime/core/table.h"

/* What tells a region's part from all others under one parent. */
HOT uint64_t tree_key(uint64_t id, RegionPart part)
{
    return id + (uint64_t)part * UINT64_C(0xa24baed4963ee407);
}

/* Gives a new lane its root. Returns false if memory has run out. Call with the lock held. */
bool tree_plant(Lane *lane);

/*
 * The node for a region's part under parent, made if it is new. This is lane->hidden for a region
 * that is not recorded. Traits are those of layout.h.
 */
Node *tree_child(Lane *lane, Node *parent, Region *region, RegionPart part, unsigned traits);

/* The same for the region and part of a node, which may be another thread's. */
Node *tree_child_like(Lane *lane, Node *parent, const Node *model);

/* This thread's node for another thread's call path. */
Node *tree_copy_path(Lane *lane, const Node *path);

/* The region's record, made if it is new; null if memory has run out. */
const RegionRecord *tree_region(Region *region, uint64_t address);

HOT uint64_t tree_visits(const Node *node)
{
    return node->visits + node->spot.visits;
}

/* Whether a node is recursive with other regions between it and its target. */
HOT bool tree_folds_far(const Node *node)
{
    return node->target && node->target != node->parent;
}

/* The node that a recursive one is folded into, or else the node itself. */
HOT Node *tree_home_of(Node *node)
{
    return node->target ? node->target : node;
}

#endif
