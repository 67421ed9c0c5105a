#include "host/base/tasks.h"

#include "host/base/os.h"

#include <pthread.h>
#include <sys/param.h>

typedef struct {
    numbered_task_t *task;
    void *user;
    pthread_mutex_t lock;
    size_t next, end; /* a failure becomes the end */
    rcpsim_result_t result;
    rcpsim_error_t *error;
} task_list_t;

static void *take_tasks(void *shared)
{
    task_list_t *list = shared;
    pthread_mutex_lock(&list->lock);
    while (list->next < list->end) {
        size_t index = list->next++;
        pthread_mutex_unlock(&list->lock);
        rcpsim_error_t error = {0};
        rcpsim_result_t result = list->task(list->user, index, &error);
        pthread_mutex_lock(&list->lock);
        if (result != RCPSIM_OK && index < list->end) {
            list->end = index;
            list->result = result;
            if (list->error) {
                *list->error = error;
            }
        }
    }
    pthread_mutex_unlock(&list->lock);
    return NULL;
}

rcpsim_result_t tasks_run(size_t count, numbered_task_t *task, void *user, rcpsim_error_t *error)
{
    task_list_t list = {task, user, PTHREAD_MUTEX_INITIALIZER, 0, count, RCPSIM_OK, error};
    os_work_together((uint32_t)MIN(count, os_core_count()), take_tasks, &list);
    return list.result;
}
