#include "cli/cli.h"

#include <rcpsim/util/array.h>

#include <criterion/criterion.h>

TestSuite(text, .init = cli_start);

Test(text, control_codes_and_broken_bytes_never_reach_a_terminal)
{
    cr_assert_str_eq(cli_safe("a\033[2J\tb\n\xC2\x9B\xFF\xE3\x81").text, "a?[2J b?????");
    cr_assert_str_eq(cli_safe("gr\xC3\xBCn \xE6\x98\x9F").text, "gr\xC3\xBCn \xE6\x98\x9F");
}

Test(text, json_keeps_every_valid_character)
{
    json_t *string = cli_json_text("\t\"\xED\xA0\x80\xC3\xBC");
    cr_assert_str_eq(json_string_value(string), "\t\"???\xC3\xBC");
    json_decref(string);
}

Test(text, numbers_are_decimal_or_hex_and_nothing_else)
{
    uint64_t value = 0;
    cr_assert(cli_parse_number("010", &value) && value == 10);
    cr_assert(cli_parse_number("0XfF", &value) && value == 255);
    const char *const bad[] = {"", "-1", " 1", "0x", "12k", "0x-1", "18446744073709551616"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        cr_assert_not(cli_parse_number(bad[i], &value), "%s", bad[i]);
    }
    cr_assert_str_eq(cli_count(999).text, "999");
    cr_assert_str_eq(cli_count(UINT64_MAX).text, "18,446,744,073,709,551,615");
}
