#define _DEFAULT_SOURCE // NOLINT: the C library's own switch, for madvise
#include "base/system.h"

#include <stdbool.h>
#include <stdint.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <process.h>
#include <windows.h>
typedef HANDLE Thread;
#else
#include <pthread.h>
#include <sys/mman.h>
typedef pthread_t Thread;
#endif

typedef struct Share {
    RangeJob *job;
    const void *context;
    size_t begin, end;
    Thread thread;
    bool is_started;
} Share;

static void do_share(const Share *share) {
    share->job(share->context, share->begin, share->end);
}

#ifdef _WIN32
static unsigned __stdcall thread_main(void *share) {
    do_share(share);
    return 0;
}

static bool start_thread(Share *share) {
    share->thread = (HANDLE)_beginthreadex(NULL, 0, thread_main, share, 0, NULL);
    return share->thread != NULL;
}

static void join_thread(const Share *share) {
    WaitForSingleObject(share->thread, INFINITE);
    CloseHandle(share->thread);
}
#else
static void *thread_main(void *share) {
    do_share(share);
    return NULL;
}

static bool start_thread(Share *share) {
    return pthread_create(&share->thread, NULL, thread_main, share) == 0;
}

static void join_thread(const Share *share) {
    pthread_join(share->thread, NULL);
}
#endif

void system_run_parallel(RangeJob *job, const void *context, size_t count, int threads) {
    Share shares[MAX_THREADS];
    size_t each = count / (size_t)threads;
    for (int i = 0; i < threads; i++) {
        size_t begin = (size_t)i * each;
        shares[i] = (Share){.job = job, .context = context, .begin = begin};
        shares[i].end = i == threads - 1 ? count : begin + each;
        shares[i].is_started = i > 0 && start_thread(&shares[i]);
    }
    for (int i = 0; i < threads; i++) {
        if (shares[i].is_started)
            join_thread(&shares[i]);
        else
            do_share(&shares[i]);
    }
}

void system_advise_huge_pages(void *block, size_t size) {
#ifdef MADV_HUGEPAGE
    // The kernel uses huge pages only where whole ones fit.
    const size_t page = 4096, huge_page = (size_t)2 << 20;
    size_t skipped = (0 - (uintptr_t)block) % page;
    if (size >= 2 * huge_page)
        (void)madvise((char *)block + skipped, (size - skipped) / page * page, MADV_HUGEPAGE);
#else
    (void)block;
    (void)size;
#endif
}
