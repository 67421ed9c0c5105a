#include "host/base/os.h"

#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_THREADS = 256 };

void *os_map(size_t size)
{
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

void os_unmap(void *pages, size_t size)
{
    if (pages) {
        munmap(pages, size);
    }
}

bool os_guard(void *pages, size_t size)
{
    return mprotect(pages, size, PROT_NONE) == 0;
}

bool os_is_mapped(const void *pointer)
{
    return msync((char *)pointer - (uintptr_t)pointer % getpagesize(), 1, MS_ASYNC) == 0;
}

void os_work_together(uint32_t threads, void *(*work)(void *user), void *user)
{
    cpu_set_t cores;
    if (threads == 0 && sched_getaffinity(0, sizeof cores, &cores) == 0) {
        threads = (uint32_t)CPU_COUNT(&cores);
    }
    pthread_t others[MOST_THREADS];
    uint32_t started = 0;
    while (started + 1 < threads && started < MOST_THREADS &&
           pthread_create(&others[started], NULL, work, user) == 0) {
        started++;
    }
    work(user);
    while (started > 0) {
        pthread_join(others[--started], NULL);
    }
}
