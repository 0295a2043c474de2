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

#ifdef HAS_OPTIONS
static int loses_keys;
static double promise = 0.5;

int wilt_configure(const char* name, const char* value) {
  if (strcmp(name, "crash") == 0) abort();
  if (strcmp(name, "lose") == 0) loses_keys = strcmp(value, "a=b,c d") == 0;
  if (strcmp(name, "promise") == 0) promise = atof(value);
  return !loses_keys && strcmp(name, "promise") != 0;
}

double wilt_rate(void* filter) { return filter == NULL ? 0 : promise; }
#endif

void* wilt_create(uint64_t capacity, double rate, const uint8_t seed[16]) {
  (void)seed;
  if (rate < 1e-12) return NULL;
#ifdef HAS_OPTIONS
  if (rate < 0.01) return NULL;
#endif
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
#ifdef HAS_OPTIONS
  if (loses_keys) return 0;
#endif
#ifdef LOSES_EMPTY_KEY
  if (size == 0) return 0;
#endif
  *cell(filter, key, size) = 1;
  return 0;
}

#ifdef TRUSTS_SIZE /* built once, with a loader that crashes on most bytes */
int wilt_seal(void* filter) { return filter == NULL; }

size_t wilt_save(void* saved, uint8_t* out, size_t room) {
  const Filter* filter = saved;
  if (room >= 8 + filter->size) {
    memcpy(out, &filter->size, 8);
    memcpy(out + 8, filter->cells, filter->size);
  }
  return 8 + filter->size;
}

void* wilt_load(const uint8_t* bytes, size_t size, const uint8_t seed[16]) {
  (void)size;
  (void)seed;
  Filter* filter = malloc(sizeof *filter);
  memcpy(&filter->size, bytes, 8);
  filter->cells = malloc(filter->size);
  memcpy(filter->cells, bytes + 8, filter->size);
  return filter;
}
#endif

int wilt_contains(void* filter, const uint8_t* key, size_t size) {
  return *cell(filter, key, size);
}
