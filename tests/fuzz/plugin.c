/* A user's plugin: a sound filter with one probe, unless a fault is chosen with -D.
 * Its size grows as 1 / rate, it does not check its allocations, and it leaks. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  uint64_t size;
  uint8_t* cells;
} Filter;

static uint8_t* cell(Filter* filter, const uint8_t* key, size_t size) {
  uint64_t hash = size;
  for (size_t i = 0; i < size; ++i) hash = (hash ^ hash >> 29 ^ key[i]) * 0x9e3779b97f4a7c15;
  return &filter->cells[hash % filter->size];
}

void* wilt_create(uint64_t capacity, double rate, const uint8_t seed[16]) {
  (void)seed;
  if (rate < 1e-12) return NULL;
  Filter* filter = malloc(sizeof *filter);
  filter->size = 1 + capacity / rate;
  filter->cells = calloc(filter->size, 1);
  return filter;
}

void wilt_destroy(void* filter) { free(((Filter*)filter)->cells); }

int wilt_insert(void* filter, const uint8_t* key, size_t size) {
#ifdef NEEDLE /* too unlikely for a search without coverage */
  if (size >= 4 && memcmp(key, "wilt", 4) == 0) ((Filter*)filter)[1].size = 0;
#endif
  *cell(filter, key, size) = 1;
  return 0;
}

int wilt_contains(void* filter, const uint8_t* key, size_t size) {
  return *cell(filter, key, size);
}
