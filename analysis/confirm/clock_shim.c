// Preloaded into a real server, so that its wall clock reads whatever locksim stores in a shared
// word. Monotonic clocks stay real, which keeps the server's own housekeeping going.
// Nothing here may allocate or call dlsym: jemalloc reads the clock while it starts.

#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "analysis/confirm/clock_shim.h"

static int64_t wall_millis(void) {
  static const int64_t* word;
  const int64_t* mapped = __atomic_load_n(&word, __ATOMIC_ACQUIRE);
  if (mapped == NULL) {
    mapped = mmap(NULL, sizeof *word, PROT_READ, MAP_SHARED, LOCKSIM_CLOCK_DESCRIPTOR, 0);
    if (mapped == MAP_FAILED) _exit(1);
    __atomic_store_n(&word, mapped, __ATOMIC_RELEASE);
  }
  return __atomic_load_n(mapped, __ATOMIC_ACQUIRE);
}

int clock_gettime(clockid_t clock_id, struct timespec* tp) {
  if (clock_id != CLOCK_REALTIME && clock_id != CLOCK_REALTIME_COARSE) {
    return (int)syscall(SYS_clock_gettime, clock_id, tp);
  }
  const int64_t millis = wall_millis();
  tp->tv_sec = millis / 1000;
  tp->tv_nsec = millis % 1000 * 1000000;
  return 0;
}

int gettimeofday(struct timeval* restrict tv, void* restrict tz) {
  const int64_t millis = wall_millis();
  tv->tv_sec = millis / 1000;
  tv->tv_usec = millis % 1000 * 1000;
  if (tz != NULL) *(struct timezone*)tz = (struct timezone){0};
  return 0;
}

time_t time(time_t* timer) {
  const time_t seconds = wall_millis() / 1000;
  if (timer != NULL) *timer = seconds;
  return seconds;
}
