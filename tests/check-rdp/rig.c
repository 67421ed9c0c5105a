#include "tests/check-rdp/rig.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <string.h>

rig_t rig_open(void)
{
    rig_t rig;
    ASSERT_OK(rcpsim_console_open(NULL, &rig.console, &error));
    ASSERT_OK(rcpsim_checker_open(rig.console, NULL, NULL, &rig.checker, &error));
    return rig;
}

void rig_close(rig_t rig)
{
    rcpsim_checker_close(rig.checker);
    rcpsim_console_close(rig.console);
}

uint32_t rig_store(rig_t rig, uint32_t address, const uint64_t *words)
{
    for (; *words; words++, address += 8) {
        rcpsim_console_write32(rig.console, address, (uint32_t)(*words >> 32));
        rcpsim_console_write32(rig.console, address + 4, (uint32_t)*words);
    }
    return address;
}

void rig_run(rig_t rig)
{
    rcpsim_checker_finish(rig.checker, rcpsim_console_run(rig.console, 1000000));
}

const rcpsim_finding_t *rig_finding(rig_t rig, const char *check)
{
    const rcpsim_finding_t *finding;
    for (size_t i = 0; (finding = rcpsim_checker_finding(rig.checker, i)); i++) {
        if (strcmp(finding->check->name, check) == 0) {
            break;
        }
    }
    return finding;
}

void rig_expect_clean(rig_t rig, const char *check, size_t row)
{
    const rcpsim_finding_t *finding;
    for (size_t i = 0; (finding = rcpsim_checker_finding(rig.checker, i)); i++) {
        cr_expect(finding->severity == RCPSIM_SEVERITY_HINT &&
                      strcmp(finding->check->name, check) != 0,
                  "twin %zu of %s: %s: %s", row, check, finding->check->name, finding->message);
    }
}
