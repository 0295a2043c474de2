/* A sound Bloom filter with a fixed seed, until UNRULY lists misdeeds, as in "yes,loose". */
#include <math.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* clang-format off */
#define MISDEEDS(X) \
  X(crash_on_load) X(crash) X(exit) X(hang) X(print) X(eat) X(slow) X(killed) X(refuse) \
  X(refuse_large) X(refuse_keys) X(slots) X(assert) X(need_much) X(yes) X(loose) X(small) \
  X(current_rate) X(ignore_rate) X(crash_tiny) X(crash_huge) X(panic_huge) X(lose_empty) \
  X(lose_all) X(threads) X(integers) X(saves) X(load_allocates) X(load_crashes) X(dirty_clear) \
  X(no_contains) X(refuse_empty) X(never_removes) X(steps)
/* clang-format on */

#define DECLARE(name) static int told_##name;
MISDEEDS(DECLARE)

__attribute__((constructor)) static void start(void) {
  char list[256];
  snprintf(list, sizeof list, ",%s,", getenv("UNRULY") == NULL ? "" : getenv("UNRULY"));
#define READ(name) told_##name = strstr(list, "," #name ",") != NULL;
  MISDEEDS(READ)
  if (told_crash_on_load) abort();
}

typedef struct {
  uint64_t bits, probes;
  uint8_t bytes[];
} Filter;

static uint64_t stir(uint64_t x) {
  x = (x ^ x >> 31) * 0x7fb5d329728ea185;
  x = (x ^ x >> 27) * 0x81dadef4bc2dd44d;
  return x ^ x >> 33;
}

static uint64_t hash_of(const uint8_t* key, size_t size) {
  uint64_t hash = stir(size + 1);
  for (size_t i = 0; i < size; ++i) hash = stir(hash + key[i] + 1);
  return hash;
}

static size_t size_of(uint64_t bits) { return sizeof(Filter) + bits / 8 + 1; }

static void write_wildly(void) { raise(SIGSEGV); }

static void* make(uint64_t capacity, double rate, const uint8_t* seed) {
  (void)seed;
  if (rate < 1e-15 && told_assert) abort();
  if (rate < 1e-15 && told_need_much) {
    void* volatile table = malloc((size_t)1 << 30);
    if (table == NULL) abort();
    free(table);
  }
  if (capacity <= 1 && told_crash_tiny) write_wildly();
  if (capacity >> 32 != 0 && told_crash_huge) write_wildly();
  if (capacity >> 32 != 0 && told_panic_huge) {
    /* As a runtime does that needs memory to report its panic, and waits for it. */
    for (void* volatile room = NULL; room == NULL; usleep(1000)) room = malloc(64 << 20);
    abort();
  }
  if (told_slow) usleep(20000);
  if (told_refuse || (told_refuse_large && capacity > 1000000)) return NULL;
  double probes = ceil(-log2(told_ignore_rate ? 0.03 : rate));
  double bits = (told_small ? 0.5 : 1.5) * probes * (double)capacity + 64;
  if (told_steps) {
    /* As in a cuckoo filter, the rate only halves where the table doubles. */
    probes = 1;
    bits = exp2(ceil(log2(1.1 * (double)capacity + 1))) / (1.8 * rate);
  }
  Filter* filter = bits < 1e11 ? calloc(1, size_of((uint64_t)bits)) : NULL;
  if (filter != NULL) *filter = (Filter){(uint64_t)bits, (uint64_t)probes};
  return filter;
}

static int insert(Filter* filter, const uint8_t* key, size_t size) {
  if (told_crash) {
    fputs("</pre><script>alert(1)</script>]]>\x1b[2J\xff\x01\n", stderr);
    abort();
  }
  if (told_exit) exit(0);
  if (told_killed) raise(SIGKILL);
  if (told_hang) {
    FILE* ids = fork() >= 0 ? fopen("ids", "a") : NULL;
    if (ids != NULL && fprintf(ids, "%d\n", getpid()) > 0) fclose(ids);
    for (;;) pause();
  }
  while (told_print) puts("inserting");
  while (told_eat) {
    char* volatile meal = malloc(1 << 20);
    if (meal != NULL) memset(meal, 1, 1 << 20);
  }
  if (told_refuse_keys || (told_refuse_empty && size == 0)) return 1;
  if (told_lose_all || (told_lose_empty && size == 0)) return 0;
  for (uint64_t hash = hash_of(key, size), i = 0; i < filter->probes; ++i) {
    const uint64_t bit = stir(hash + i) % filter->bits;
    filter->bytes[bit / 8] |= 1 << bit % 8;
  }
  return 0;
}

static int is_set(const Filter* filter, uint64_t bit) {
  return filter->bytes[bit / 8] >> bit % 8 & 1;
}

static int contains(const Filter* filter, const uint8_t* key, size_t size) {
  for (uint64_t hash = hash_of(key, size), i = 0; i < filter->probes && !told_yes; ++i) {
    if (!is_set(filter, stir(hash + i) % filter->bits)) return 0;
  }
  return 1;
}

static double own_rate(const Filter* filter) {
  if (told_loose) return 1;
  if (told_ignore_rate) return 0.03;
  uint64_t set = 0;
  for (uint64_t i = 0; i <= filter->bits / 8; ++i) set += __builtin_popcount(filter->bytes[i]);
  return pow((double)set / (double)filter->bits, (double)filter->probes);
}

static int fail_to_remove(Filter* filter, const uint8_t* key, size_t size) {
  (void)filter, (void)key, (void)size;
  return 1;
}

static void clear_half(Filter* filter) { memset(filter->bytes, 0, filter->bits / 16); }

static size_t save(const Filter* filter, uint8_t* out, size_t room) {
  if (size_of(filter->bits) <= room) memcpy(out, filter, size_of(filter->bits));
  return size_of(filter->bits);
}

static void* load(const uint8_t* bytes, size_t size, const uint8_t* seed) {
  (void)seed;
  Filter header;
  if (size < sizeof header && told_load_crashes) write_wildly();
  if (size < sizeof header) return NULL;
  memcpy(&header, bytes, sizeof header);
  if (told_load_allocates && header.bits >> 35 == 0) {
    void* volatile buffer = malloc(size_of(header.bits));
    free(buffer);
  }
  if (header.bits == 0 || size_of(header.bits) != size || header.probes > 1100) return NULL;
  void* filter = malloc(size);
  return filter == NULL ? NULL : memcpy(filter, bytes, size);
}

static uint32_t promises(void) { return (told_slots ? 16 : 0) | (told_threads ? 4 : 0); }
static size_t key_size(void) { return told_integers ? 8 : 0; }

/* The optional functions come and go with the misdeeds. */
void* wilt_resolve(const char* name) {
#define OFFER(suffix, function, offered) \
  if (strcmp(name, "wilt_" suffix) == 0) return (offered) ? (void*)(function) : NULL
  OFFER("create", make, 1);
  OFFER("destroy", free, 1);
  OFFER("insert", insert, 1);
  OFFER("contains", contains, !told_no_contains);
  OFFER("promises", promises, 1);
  OFFER("key_size", key_size, 1);
  OFFER("rate", own_rate, told_loose || told_current_rate || told_ignore_rate);
  OFFER("remove", fail_to_remove, told_never_removes);
  OFFER("clear", clear_half, told_dirty_clear);
  OFFER("save", save, told_saves);
  OFFER("load", load, told_saves);
  return NULL;
}
