// Preloaded into a real server, so that its wall clock reads whatever locksim stores in a shared
// word. Monotonic clocks stay real, which keeps the server's own housekeeping going.
// Nothing here may allocate or call dlsym: jemalloc reads the clock while it starts.

#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "cli/confirm/clock_shim.h"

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

int clock_gettime(clockid_t clock, struct timespec* reading) {
  if (clock != CLOCK_REALTIME && clock != CLOCK_REALTIME_COARSE) {
    return (int)syscall(SYS_clock_gettime, clock, reading);
  }
  const int64_t millis = wall_millis();
  reading->tv_sec = millis / 1000;
  reading->tv_nsec = millis % 1000 * 1000000;
  return 0;
}

int gettimeofday(struct timeval* restrict reading, void* restrict zone) {
  const int64_t millis = wall_millis();
  reading->tv_sec = millis / 1000;
  reading->tv_usec = millis % 1000 * 1000;
  if (zone != NULL) *(struct timezone*)zone = (struct timezone){0};
  return 0;
}

time_t time(time_t* reading) {
  const time_t seconds = wall_millis() / 1000;
  if (reading != NULL) *reading = seconds;
  return seconds;
}
