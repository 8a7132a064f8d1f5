#define _DEFAULT_SOURCE // NOLINT: the C library's own switch, for madvise
#include "base/system.h"

#include <stdbool.h>
#include <stdint.h>

#include "base/compiler.h"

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

typedef struct Work {
    RangeJob *job;
    const void *context;
    size_t count, portion;
    int64_t taken;
} Work;

// Taking a portion at a time lets a thread that is held up leave its work to the others.
static void do_work(Work *work) {
    for (;;) {
        size_t begin = (size_t)atomic_add(&work->taken, (int64_t)work->portion);
        if (begin >= work->count)
            return;
        size_t left = work->count - begin;
        work->job(work->context, begin, begin + (left < work->portion ? left : work->portion));
    }
}

#ifdef _WIN32
static unsigned __stdcall thread_main(void *work) {
    do_work(work);
    return 0;
}

static bool start_thread(Thread *thread, Work *work) {
    *thread = (HANDLE)_beginthreadex(NULL, 0, thread_main, work, 0, NULL);
    return *thread != NULL;
}

static void join_thread(Thread thread) {
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
}
#else
static void *thread_main(void *work) {
    do_work(work);
    return NULL;
}

static bool start_thread(Thread *thread, Work *work) {
    return pthread_create(thread, NULL, thread_main, work) == 0;
}

static void join_thread(Thread thread) {
    pthread_join(thread, NULL);
}
#endif

void system_run_parallel(RangeJob *job, const void *context, size_t count, size_t portion,
                         int threads) {
    Work work = {job, context, count, portion, 0};
    Thread helpers[MAX_THREADS];
    int started = 0;
    while (started < threads - 1 && start_thread(&helpers[started], &work))
        started++;
    do_work(&work);
    for (int i = 0; i < started; i++)
        join_thread(helpers[i]);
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
