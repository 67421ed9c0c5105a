#include "tests/check/programs.h"

#include <stdio.h>

/* On one line, so that a program's first line is line 2. */
static const char prologue[] =
    ".include \"rsp.inc\";"
    ".macro dma length, memory, rdram, size;"
    " li t9, \\memory; mtc0 t9, SP_MEM_ADDR;"
    " lui t9, (\\rdram) >> 16; ori t9, t9, (\\rdram) & 0xFFFF; mtc0 t9, SP_DRAM_ADDR;"
    " li t9, \\size - 1; mtc0 t9, \\length; .endm;"
    ".macro dma_in arguments:vararg; dma SP_RD_LEN, \\arguments; .endm;"
    ".macro dma_out arguments:vararg; dma SP_WR_LEN, \\arguments; .endm;"
    ".macro wait register; 9: mfc0 t9, \\register; bnez t9, 9b; nop; .endm;"
    ".globl _start; _start:\n";

void assemble(const char *name, const char *source, bool faulty, bool task)
{
    FILE *file = fopen(test_path(test_format("%s.s", name)), "w");
    cr_assert_not_null(file);
    fputs(prologue, file);
    for (const char *line = source; *line;) {
        int length = (int)strcspn(line, "\n");
        bool marked = *line == '!' || *line == '+';
        bool wanted = !marked || (*line == '!') == faulty;
        fprintf(file, "%.*s\n", wanted ? length - marked : 0, line + marked);
        line += length + (line[length] == '\n');
    }
    fputs("break\n", file);
    fclose(file);
    test_run_t run = test_shell(
        "include='%s/ucode/include' name=%s && mips-linux-gnu-as -march=mips1 -mabi=32 -EB "
        "--gdwarf-5 -I\"$include\" -o $name.o $name.s && "
        "mips-linux-gnu-ld -EB --nmagic %s -T \"$include/task.ld\" -o $name.elf $name.o",
        TEST_SOURCE_ROOT, name, task ? "" : "--defsym=text_start=0");
    cr_assert_eq(run.status, 0, "%s", run.err);
}

test_run_t check_program(const char *name, const char *flags)
{
    return test_shell("rcpsim check --json --ucode %s.elf --pc _start %s", name, flags);
}

json_t *find_finding(test_run_t run, const char *check)
{
    cr_assert_not_null(run.json, "%s%s", run.out, run.err);
    json_t *findings = test_json(run.json, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        json_t *finding = json_array_get(findings, i);
        if (!strcmp(test_json_string(finding, "check"), check)) {
            return finding;
        }
    }
    return NULL;
}

json_t *expect_finding(test_run_t run, const char *check, const char *severity, const char *words)
{
    json_t *finding = find_finding(run, check);
    cr_assert_not_null(finding, "no %s in %s", check, run.out);
    cr_assert_str_eq(test_json_string(finding, "severity"), severity);
    ASSERT_CONTAINS(test_json_string(finding, "message"), words);
    cr_assert_eq(run.status, !strcmp(severity, "error"), "%s", run.out);
    return finding;
}

void expect_no_findings(test_run_t run)
{
    json_t *findings = test_json(run.json, "findings");
    cr_assert(findings && json_array_size(findings) == 0, "%s%s", run.out, run.err);
    cr_assert_eq(run.status, 0);
}

json_t *expect_pair(const char *check, const char *words, const char *source)
{
    assemble("twin", source, false, false);
    expect_no_findings(check_program("twin", "--max-cycles 100000"));
    assemble("faulty", source, true, false);
    return expect_finding(check_program("faulty", "--max-cycles 100000"), check, "error", words);
}
