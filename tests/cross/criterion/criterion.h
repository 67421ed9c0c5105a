/* As much of Criterion as the chips' suites use. The real one starts each test by executing its own
 * program again, which qemu-user cannot follow. Messages after a condition are left out. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *suite, *name; /* a suite's own entry has no name */
    void (*body)(void), (*init)(void), (*fini)(void);
} cross_test_t;

void cross_add(cross_test_t test);
void cross_fail(const char *file, int line, const char *condition);
_Noreturn void cross_abort(const char *file, int line, const char *condition);

#define TestSuite(suite_name, ...)                                      \
    __attribute__((constructor)) static void add_##suite_name(void)     \
    {                                                                   \
        cross_add((cross_test_t){.suite = #suite_name, ##__VA_ARGS__}); \
    }                                                                   \
    extern int cross_unused

#define Test(suite_name, test_name, ...)                                          \
    static void suite_name##_##test_name(void);                                   \
    __attribute__((constructor)) static void add_##suite_name##_##test_name(void) \
    {                                                                             \
        cross_add((cross_test_t){.suite = #suite_name,                            \
                                 .name = #test_name,                              \
                                 .body = suite_name##_##test_name,                \
                                 ##__VA_ARGS__});                                 \
    }                                                                             \
    static void suite_name##_##test_name(void)

#define cr_assert(holds, ...) ((holds) ? (void)0 : cross_abort(__FILE__, __LINE__, #holds))
#define cr_expect(holds, ...) ((holds) ? (void)0 : cross_fail(__FILE__, __LINE__, #holds))
#define cr_assert_fail(...) cross_abort(__FILE__, __LINE__, #__VA_ARGS__)
#define cr_expect_fail(...) cross_fail(__FILE__, __LINE__, #__VA_ARGS__)

#define cr_assert_eq(a, b, ...) cr_assert((a) == (b))
#define cr_assert_neq(a, b, ...) cr_assert((a) != (b))
#define cr_assert_lt(a, b, ...) cr_assert((a) < (b))
#define cr_assert_leq(a, b, ...) cr_assert((a) <= (b))
#define cr_assert_gt(a, b, ...) cr_assert((a) > (b))
#define cr_assert_geq(a, b, ...) cr_assert((a) >= (b))
#define cr_assert_not(a, ...) cr_assert(!(a))
#define cr_assert_null(a, ...) cr_assert((a) == NULL)
#define cr_assert_not_null(a, ...) cr_assert((a) != NULL)
#define cr_assert_str_eq(a, b, ...) cr_assert(strcmp(a, b) == 0)
#define cr_assert_arr_eq(a, b, size, ...) cr_assert(memcmp(a, b, size) == 0)

#define cr_expect_eq(a, b, ...) cr_expect((a) == (b))
#define cr_expect_neq(a, b, ...) cr_expect((a) != (b))
#define cr_expect_lt(a, b, ...) cr_expect((a) < (b))
#define cr_expect_leq(a, b, ...) cr_expect((a) <= (b))
#define cr_expect_gt(a, b, ...) cr_expect((a) > (b))
#define cr_expect_geq(a, b, ...) cr_expect((a) >= (b))
#define cr_expect_not(a, ...) cr_expect(!(a))
#define cr_expect_null(a, ...) cr_expect((a) == NULL)
#define cr_expect_not_null(a, ...) cr_expect((a) != NULL)
#define cr_expect_str_eq(a, b, ...) cr_expect(strcmp(a, b) == 0)
#define cr_expect_arr_eq(a, b, size, ...) cr_expect(memcmp(a, b, size) == 0)
