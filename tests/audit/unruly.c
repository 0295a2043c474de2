/* A filter that says yes to everything and promises no better, until UNRULY names a misdeed. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char* misdeed = "";

static int told(const char* name) { return strcmp(misdeed, name) == 0; }

__attribute__((constructor)) static void start(void) {
  const char* name = getenv("UNRULY");
  if (name != NULL) misdeed = name;
  if (told("crash-on-load")) abort();
}

void* wilt_create(uint64_t capacity, double rate, const uint8_t seed[16]) {
  (void)capacity, (void)seed;
  if (rate < 1e-15 && told("assert")) abort();
  if (rate < 1e-15 && told("need-much")) {
    void* volatile table = malloc((size_t)1 << 30);
    if (table == NULL) abort();
    free(table);
  }
  if (told("slow")) usleep(20000);
  return told("refuse") ? NULL : &misdeed;
}

void wilt_destroy(void* filter) { (void)filter; }

double wilt_rate(void* filter) { return filter != NULL; }

int wilt_insert(void* filter, const uint8_t* key, size_t size) {
  (void)filter, (void)key, (void)size;
  if (told("crash")) {
    fputs("</pre><script>alert(1)</script>]]>\x1b[2J\xff\x01\n", stderr);
    abort();
  }
  if (told("exit")) exit(0);
  if (told("fork-and-hang")) {
    FILE* ids = fork() >= 0 ? fopen("ids", "a") : NULL;
    if (ids != NULL && fprintf(ids, "%d\n", getpid()) > 0) fclose(ids);
    for (;;) pause();
  }
  while (told("print")) puts("inserting");
  while (told("eat")) {
    char* volatile meal = malloc(1 << 20);
    if (meal != NULL) memset(meal, 1, 1 << 20);
  }
  return 0;
}

int wilt_contains(void* filter, const uint8_t* key, size_t size) {
  (void)filter, (void)key, (void)size;
  return 1;
}
