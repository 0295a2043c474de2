/* The plugin contract: a shared library that exports these functions can be audited by wilt.
 * The first four are required, and each further one unlocks checks. Including this header is
 * optional; it lets the compiler check your signatures.
 *
 * A filter MUST
 *  - answer yes to every key that it stored and that was not removed as often, however full it
 *    is, and after a refused insert, the removal of other keys, save and load, merge and rebuild;
 *  - store `capacity` distinct keys, and build from them. With WILT_SLOTS, or after a load or a
 *    merge, it must hold 75% as many, and that only from a capacity of 10,000 up;
 *  - answer yes to an absent key with probability at most `rate` while it holds up to that many;
 *  - take any bytes as a key, of any length (zero too), at any alignment, any number of times;
 *    wilt_key_size and WILT_TEXT narrow that;
 *  - refuse damaged saved bytes, or return a filter that is safe to use.
 *
 * A filter MAY
 *  - refuse any capacity or rate, and refuse keys past its capacity or after a rebuild;
 *  - answer yes, within its rate, when it is empty;
 *  - ignore `seed`, or draw a secret seed of its own, so that two instances never agree;
 *  - put headers, counters and checksums in its saved bytes, and lay them out in any way.
 *
 * Every pointer argument but the filter is valid only during the call. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

void* wilt_create(uint64_t capacity, double rate, const uint8_t seed[16]); /* NULL: refused */
void wilt_destroy(void* filter);
int wilt_insert(void* filter, const uint8_t* key, size_t size);   /* 0: stored */
int wilt_contains(void* filter, const uint8_t* key, size_t size); /* nonzero: maybe */

/* Called once for each --set NAME=VALUE, before any filter is made. 0: understood. Afterwards wilt
 * asks again for the promises and the key size, and wilt_resolve for each function. */
int wilt_configure(const char* name, const char* value);

enum {
  WILT_KEYED = 1,              /* is keyed by a secret, even if a process's filters share it */
  WILT_CONCURRENT_LOOKUPS = 2, /* may be asked from several threads */
  WILT_CONCURRENT_INSERTS = 4, /* may be filled from several threads */
  WILT_GROWS = 8,              /* keeps its rate past `capacity` */
  WILT_SLOTS = 16,             /* repeats use capacity; once it holds keys, it may refuse more */
  WILT_CONCURRENT_SAVES = 32,  /* may be saved while other threads insert */
  WILT_TEXT = 64 /* takes only valid UTF-8, from every plane; not with wilt_key_size */
};
uint32_t wilt_promises(void);

/* The filter takes only keys of this size: 8 for a filter of integers. */
size_t wilt_key_size(void);

/* Its own promise, if it cannot be sized by rate. It is judged instead. If it does follow
 * the asked rate, it must keep to 1.25 times that. */
double wilt_rate(void* filter);

/* Build-once filters: called between the inserts and the lookups. 0: built. */
int wilt_seal(void* filter);

/* Given stored keys only. 0: removed, which frees its room. A key that stays counts against the
 * rate. */
int wilt_remove(void* filter, const uint8_t* key, size_t size);

void wilt_clear(void* filter);

/* The keys that it holds: exact or an estimate, with or without repeats. */
double wilt_count(void* filter);

/* Anything that must keep every key, the rate and the count: shrink, resize, compact, copy. */
void wilt_rebuild(void* filter);

/* Returns the size of the saved form, and writes it only if it fits. */
size_t wilt_save(void* filter, uint8_t* out, size_t room);
void* wilt_load(const uint8_t* bytes, size_t size, const uint8_t seed[16]); /* NULL: refused */

/* 0: merged. Otherwise `into` is unchanged. */
int wilt_merge(void* into, void* from);

/* Key i is bytes[offsets[i] .. offsets[i + 1]). An insert returns how many leading keys it stored.
 */
size_t wilt_insert_batch(void* filter, const uint8_t* bytes, const size_t* offsets, size_t count);
void wilt_contains_batch(void* filter, const uint8_t* bytes, const size_t* offsets, size_t count,
                         uint8_t* answers);

/* Writes the bit positions that the key would set once the filter holds `capacity` keys, and
 * returns their number. Where a key's place depends on other keys, it gives the last choice. */
size_t wilt_locate(void* filter, const uint8_t* key, size_t size, uint64_t* bits, size_t room);

/* For a hash that can be inverted. Writes a key that hashes as `like` does, but for being moved to
 * the block that holds bit `place` (without blocks: moved so that it sets that bit). With
 * WILT_SAME_PLACE it is not moved, and so collides with `like`. Each `nonce` should give another
 * key. Returns the key's size, or 0 if it cannot. wilt verifies what it is given. */
#define WILT_SAME_PLACE UINT64_MAX
size_t wilt_craft(void* filter, const uint8_t* like, size_t size, uint64_t place, uint64_t nonce,
                  uint8_t* out, size_t room);

/* For a filter in front of storage. Looks the key up as the application would, and returns the
 * reads of storage that this took, by the store's own count. */
uint64_t wilt_storage_reads(void* filter, const uint8_t* key, size_t size);

/* Stands in for all of the above: returns the function of that name, or NULL. The C++ adapter
 * exports this, because a macro cannot leave out the functions that a class lacks. */
void* wilt_resolve(const char* name);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
