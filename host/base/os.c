#include "host/base/os.h"

#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/param.h>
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

size_t os_page_size(void)
{
    return (size_t)getpagesize();
}

void os_find_written(const void *pages, size_t size, bool *written)
{
    const uint64_t present = 1ull << 63, swapped = 1ull << 62, from_file = 1ull << 61;
    uint64_t entries[512];
    size_t first = (uintptr_t)pages / os_page_size(), count = size / os_page_size();
    int map = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
    for (size_t done = 0; done < count;) {
        size_t bytes = MIN((count - done) * sizeof *entries, sizeof entries);
        off_t offset = (off_t)((first + done) * sizeof *entries);
        bool told = map >= 0 && pread(map, entries, bytes, offset) == (ssize_t)bytes;
        for (size_t i = 0; i < bytes / sizeof *entries; i++) {
            written[done++] =
                !told || ((entries[i] & (present | swapped)) && !(entries[i] & from_file));
        }
    }
    if (map >= 0) {
        close(map);
    }
}

bool os_image_open(size_t size, os_image_t *image)
{
    *image = memfd_create("rcpsim", MFD_CLOEXEC);
    return *image >= 0 && ftruncate(*image, (off_t)size) == 0;
}

bool os_image_write(os_image_t image, size_t offset, const void *bytes, size_t size)
{
    return pwrite(image, bytes, size, (off_t)offset) == (ssize_t)size;
}

bool os_image_map(os_image_t image, size_t offset, void *pages, size_t size)
{
    return mmap(pages, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED, image,
                (off_t)offset) != MAP_FAILED;
}

void os_image_close(os_image_t image)
{
    if (image >= 0) {
        close(image);
    }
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
