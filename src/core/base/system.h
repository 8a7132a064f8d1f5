// What the core asks of the operating system.
#ifndef THUD_BASE_SYSTEM_H
#define THUD_BASE_SYSTEM_H

#include <stddef.h>

enum { MAX_THREADS = 64 };

typedef void RangeJob(const void *context, size_t begin, size_t end);

// Shares 0 to `count` among `threads` threads, the caller's included, and waits for them. If one
// cannot be started, the caller does its share.
void system_run_parallel(RangeJob *job, const void *context, size_t count, int threads);

// A hint, which spares random reads of a big block most of their TLB misses.
void system_advise_huge_pages(void *block, size_t size);

#endif
