/* A Bloom filter with a fixed hash, written straight to the plugin contract.
 *
 *   cc -O2 -shared -fPIC bloom.c -lm -o bloom.so && wilt audit bloom.so --threat none */
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

typedef struct {
  uint64_t bits;
  int probes;
  uint8_t bytes[];
} Bloom;

static uint64_t mix(uint64_t x) {
  x = (x + 0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 32)) * 0x94d049bb133111eb;
  return x ^ (x >> 29);
}

static uint64_t hash_of(const uint8_t* key, size_t size) {
  uint64_t hash = mix(size);
  for (size_t i = 0; i < size; ++i) hash = mix(hash ^ key[i]);
  return hash;
}

void* wilt_create(uint64_t capacity, double rate, const uint8_t seed[16]) {
  (void)seed;
  const int probes = (int)ceil(-log2(rate));
  const double bits = 1.45 * probes * (double)capacity + 64;
  Bloom* bloom = bits > 1e11 ? NULL : calloc(1, sizeof(Bloom) + (size_t)(bits / 8) + 1);
  if (bloom == NULL) return NULL;
  bloom->bits = (uint64_t)bits;
  bloom->probes = probes;
  return bloom;
}

void wilt_destroy(void* filter) { free(filter); }

int wilt_insert(void* filter, const uint8_t* key, size_t size) {
  Bloom* bloom = filter;
  uint64_t hash = hash_of(key, size);
  for (int i = 0; i < bloom->probes; ++i, hash = mix(hash)) {
    const uint64_t bit = hash % bloom->bits;
    bloom->bytes[bit / 8] |= 1 << bit % 8;
  }
  return 0;
}

int wilt_contains(void* filter, const uint8_t* key, size_t size) {
  const Bloom* bloom = filter;
  uint64_t hash = hash_of(key, size);
  for (int i = 0; i < bloom->probes; ++i, hash = mix(hash)) {
    const uint64_t bit = hash % bloom->bits;
    if ((bloom->bytes[bit / 8] >> bit % 8 & 1) == 0) return 0;
  }
  return 1;
}
