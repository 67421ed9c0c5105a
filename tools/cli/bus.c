#include "cli/bus.h"

#include "cli/cli.h"

typedef rcpsim_bus_use_t users_t[RCPSIM_BUS_USERS_MAX];

static const char *const titles[RCPSIM_BUS_USER_COUNT] = {
    "CPU", "RSP DMA", "command fetch", "RDP", "video", "refresh", "AI", "PI", "SI"};

static uint64_t sum_of(const uint64_t by_user[RCPSIM_BUS_USERS_MAX])
{
    uint64_t sum = 0;
    for (size_t user = 0; user < RCPSIM_BUS_USER_COUNT; user++) {
        sum += by_user[user];
    }
    return sum;
}

static uint64_t held_by_all(const users_t users)
{
    uint64_t held = 0;
    for (size_t user = 0; user < RCPSIM_BUS_USER_COUNT; user++) {
        held += users[user].held;
    }
    return held;
}

static bool is_used(const users_t bank)
{
    return held_by_all(bank) > bank[RCPSIM_BUS_REFRESH].held;
}

static void add_banks(const rcpsim_bus_report_t *report, users_t users)
{
    for (size_t bank = 0; bank < RCPSIM_RDRAM_BANKS; bank++) {
        for (size_t user = 0; user < RCPSIM_BUS_USER_COUNT; user++) {
            const rcpsim_bus_use_t *use = &report->banks[bank][user];
            users[user].held += use->held;
            for (size_t other = 0; other < RCPSIM_BUS_USER_COUNT; other++) {
                users[user].waited_for[other] += use->waited_for[other];
                users[user].row_changes_after[other] += use->row_changes_after[other];
            }
        }
    }
}

static json_t *by_user_json(const uint64_t by_user[RCPSIM_BUS_USERS_MAX])
{
    json_t *object = json_object();
    for (rcpsim_bus_user_t user = 0; user < RCPSIM_BUS_USER_COUNT; user++) {
        if (by_user[user]) {
            cli_json_set_integer(object, rcpsim_bus_user_name(user), by_user[user]);
        }
    }
    return object;
}

static json_t *users_json(const users_t users)
{
    json_t *object = json_object();
    for (rcpsim_bus_user_t user = 0; user < RCPSIM_BUS_USER_COUNT; user++) {
        const rcpsim_bus_use_t *use = &users[user];
        if (use->held) {
            json_object_set_new(object, rcpsim_bus_user_name(user),
                                json_pack("{sI sI so so}", "held_cycles", (json_int_t)use->held,
                                          "wait_cycles", (json_int_t)sum_of(use->waited_for),
                                          "waited_for", by_user_json(use->waited_for),
                                          "row_changes_after",
                                          by_user_json(use->row_changes_after)));
        }
    }
    return object;
}

json_t *cli_bus_json(const rcpsim_console_t *console)
{
    rcpsim_bus_report_t report;
    rcpsim_console_bus_report(console, &report);
    users_t users = {0};
    add_banks(&report, users);
    json_t *banks = json_array();
    for (int bank = 0; bank < (int)RCPSIM_RDRAM_BANKS; bank++) {
        if (is_used(report.banks[bank])) {
            json_array_append_new(
                banks, json_pack("{si so}", "bank", bank, "users", users_json(report.banks[bank])));
        }
    }
    return json_pack("{sI so so}", "held_cycles", (json_int_t)held_by_all(users), "users",
                     users_json(users), "banks", banks);
}

/* Those who account for a tenth or more of the whole. */
static void print_chief_users(const uint64_t by_user[RCPSIM_BUS_USERS_MAX], const char *lead)
{
    uint64_t sum = sum_of(by_user);
    for (size_t user = 0; user < RCPSIM_BUS_USER_COUNT; user++) {
        if (by_user[user] && by_user[user] >= sum / 10) {
            printf("%s%s %.0f%%", lead, titles[user], cli_percent(by_user[user], sum));
            lead = ", ";
        }
    }
}

static void print_bank(size_t bank, const users_t users)
{
    uint64_t held[RCPSIM_BUS_USERS_MAX] = {0}, waited = 0, changes = 0;
    for (size_t user = 0; user < RCPSIM_BUS_USER_COUNT; user++) {
        held[user] = user == RCPSIM_BUS_REFRESH ? 0 : users[user].held;
        waited += sum_of(users[user].waited_for);
        changes += sum_of(users[user].row_changes_after);
    }
    printf("  bank %zu, at 0x%06zx%18s", bank, bank * RCPSIM_RDRAM_BANK_SIZE,
           cli_count(sum_of(held)).text);
    printf("%13s%13s", cli_count(changes).text, cli_count(waited).text);
    print_chief_users(held, "  held by ");
    putchar('\n');
}

void cli_print_bus(const rcpsim_console_t *console)
{
    rcpsim_report_t totals;
    rcpsim_console_report(console, &totals);
    rcpsim_bus_report_t report;
    rcpsim_console_bus_report(console, &report);
    users_t users = {0};
    add_banks(&report, users);
    if (!held_by_all(users)) {
        return;
    }
    printf("Memory bus, %3.0f%% busy%18s%13s%13s\n", cli_percent(held_by_all(users), totals.cycles),
           "held", "new rows", "waited");
    for (size_t user = 0; user < RCPSIM_BUS_USER_COUNT; user++) {
        const rcpsim_bus_use_t *use = &users[user];
        if (use->held) {
            printf("  %-24s%13s%13s%13s", titles[user], cli_count(use->held).text,
                   cli_count(sum_of(use->row_changes_after)).text,
                   cli_count(sum_of(use->waited_for)).text);
            print_chief_users(use->waited_for, "  for ");
            putchar('\n');
        }
    }
    for (size_t bank = 0; bank < RCPSIM_RDRAM_BANKS; bank++) {
        if (is_used(report.banks[bank])) {
            print_bank(bank, report.banks[bank]);
        }
    }
}
