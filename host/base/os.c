#include "host/base/os.h"

#include <fcntl.h>
#include <link.h>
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

void os_expect_filling(void *bytes, size_t size)
{
    const size_t huge_page = 0x200000;
    size_t before = -(uintptr_t)bytes % huge_page;
    if (size >= before + huge_page) {
        madvise((uint8_t *)bytes + before, (size - before) / huge_page * huge_page, MADV_HUGEPAGE);
    }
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

typedef struct {
    const uint8_t *bytes;
    size_t size;
} build_id_t;

static int find_build_id(struct dl_phdr_info *object, size_t size, void *user)
{
    (void)size;
    build_id_t found = {0};
    bool is_ours = false;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        uintptr_t start = object->dlpi_addr + segment->p_vaddr;
        is_ours |= (uintptr_t)find_build_id - start < segment->p_memsz;
        for (size_t at = 0;
             segment->p_type == PT_NOTE && at + sizeof(ElfW(Nhdr)) <= segment->p_memsz;) {
            const ElfW(Nhdr) *note =
                (const void *)(start + at); /* NOLINT(performance-no-int-to-ptr) */
            const uint8_t *contents = (const uint8_t *)(note + 1) + roundup(note->n_namesz, 4);
            if (note->n_type == NT_GNU_BUILD_ID) {
                found = (build_id_t){contents, note->n_descsz};
            }
            at += sizeof *note + roundup(note->n_namesz, 4) + roundup(note->n_descsz, 4);
        }
    }
    *(build_id_t *)user = is_ours ? found : (build_id_t){0};
    return is_ours;
}

size_t os_build_id(const uint8_t **id)
{
    build_id_t found = {0};
    dl_iterate_phdr(find_build_id, &found);
    *id = found.bytes;
    return found.size;
}

uint32_t os_core_count(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (uint32_t)CPU_COUNT(&cores) : 1;
}

void os_work_together(uint32_t threads, void *(*work)(void *user), void *user)
{
    threads = threads ? threads : os_core_count();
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
