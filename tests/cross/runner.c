/* Runs each test in a process of its own, as Criterion does. */
#include "tests/cross/criterion/criterion.h"

#include <rcpsim/util/array.h>

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static cross_test_t *tests;
static size_t count;
static bool failed;

void cross_add(cross_test_t test)
{
    if (!array_grow(&tests, count, sizeof test)) {
        abort();
    }
    tests[count++] = test;
}

void cross_fail(const char *file, int line, const char *condition)
{
    fprintf(stderr, "%s:%d: %s\n", file, line, condition);
    failed = true;
}

void cross_abort(const char *file, int line, const char *condition)
{
    cross_fail(file, line, condition);
    exit(1);
}

static _Noreturn void run(cross_test_t test)
{
    for (size_t i = 0; i < count; i++) {
        if (!tests[i].name && strcmp(tests[i].suite, test.suite) == 0) {
            test.init = test.init ? test.init : tests[i].init;
            test.fini = test.fini ? test.fini : tests[i].fini;
        }
    }
    void (*const steps[])(void) = {test.init, test.body, test.fini};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        if (steps[i]) {
            steps[i]();
        }
    }
    exit(failed);
}

int main(void)
{
    int passes = 0;
    int failures = 0;
    for (size_t i = 0; i < count; i++) {
        if (!tests[i].name) {
            continue;
        }
        int status = -1;
        pid_t child = fork();
        if (child == 0) {
            run(tests[i]);
        }
        if (child < 0 || waitpid(child, &status, 0) != child || status != 0) {
            fprintf(stderr, "FAIL %s::%s\n", tests[i].suite, tests[i].name);
            failures++;
        } else {
            passes++;
        }
    }
    printf("%d passed, %d failed\n", passes, failures);
    return failures || !passes;
}
