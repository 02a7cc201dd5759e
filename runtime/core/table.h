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

/* Null if the key is absent. Moves it to its first slot, where warm.h looks. */
void *table_find(Table *table, uint64_t key);

#endif
