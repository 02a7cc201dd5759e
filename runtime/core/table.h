/* Hashing, and the hash table of state.h. */
#ifndef OPARI_CORE_TABLE_H
#define OPARI_CORE_TABLE_H

#include "runtime/core/state.h"

/* Both are never 0. */
uint64_t hash_number(uint64_t number);
uint64_t hash_text(uint64_t seed, const char *text);

/* These return false if memory has run out. A table must be made before any other use. */
bool table_make(Table *table);
bool table_add(Table *table, uint64_t key, void *value);

HOT void *table_find(const Table *table, uint64_t key)
{
    const Slot *slot = &table->slots[key & table->mask];
    for (uint64_t probe = key; UNLIKELY(slot->key != key) && slot->key;)
        slot = &table->slots[++probe & table->mask];
    return slot->value;
}

#endif
