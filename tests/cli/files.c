/* No command loses a file, or leaves one behind. */
#include "tests/support/support.h"

#include <rcpsim/util/array.h>

#include <criterion/criterion.h>

#define BREAK "printf '\\0\\0\\0\\15' >x; "
#define PROGRAM "--load 0x4001000=x --pc 0 "
/* Counts for ever. */
#define ENDLESS "printf '\\45\\10\\0\\1\\10\\0\\0\\0' >x; "

static void assert_refused(const char *arguments, const char *reason)
{
    test_run_t run = test_shell(BREAK "rcpsim %s", arguments);
    cr_assert_eq(run.status, 2, "%s", arguments);
    ASSERT_CONTAINS(run.err, reason);
    cr_assert_str_empty(run.out);
    size_t size;
    cr_assert_arr_eq(test_read(test_path("x"), &size), "\0\0\0\15", 4);
    cr_assert_eq(size, 4);
}

Test(files, no_output_replaces_an_input)
{
    const char *const lines[] = {
        "profile --html x x",
        "profile x --callgrind=./x",
        "profile --chrome x -- x",
        "profile --baseline x --html hard",
        "profile --symbols soft --png x",
        "run --rdp-trace soft x",
        "run --trace=x --queue x",
        "run --overlay 1=x --capture x",
        "run --overlay x --png x",
        "run --timing-file x --png x",
        "run --boot x --png x",
        "run --ucode-data x --png x",
        "check --load 0=x --save 0:4=x",
        "run /dev/stdin --png x <x",
        "run --ucode a.code --pc 0 --png a.data",
    };
    test_shell(BREAK "ln x hard; ln -s x soft; cp x a.code; ln x a.data");
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        assert_refused(lines[i], "it is an input");
    }
}

Test(files, no_two_outputs_share_a_file)
{
    test_shell("mkdir folder; ln -s ../new folder/link");
    assert_refused("profile --html x --callgrind x", "--html and --callgrind would both");
    assert_refused("run --png new --save 0:4=folder/../new", "--png and --save would both");
    assert_refused("run --png new --capture folder/link", "would both");
    assert_refused("run --png - --rdp-trace /dev/stdout", "would both");
    assert_refused("debug --pipe --png -", "--pipe needs standard output");
    cr_assert_eq(test_shell("rcpsim run " PROGRAM "--trace=/dev/null --save 0:4=/dev/null").status,
                 0);
}

Test(files, an_output_that_cannot_be_written_is_refused_before_the_run)
{
    assert_refused("run " PROGRAM "--save 0:4=first --png no/such", "no/such: cannot write");
    assert_refused("run " PROGRAM "--save 0:4=first --png .", "Is a directory");
    assert_refused("run " PROGRAM "--save 0:4=first --png ''", "cannot write");
    cr_assert_str_eq(test_shell("ls").out, "x\n");
}

Test(files, standard_output_holds_its_output_alone)
{
    test_run_t run = test_shell(BREAK "rcpsim profile " PROGRAM "--chrome-trace /dev/stdout");
    cr_assert(run.json);
    ASSERT_CONTAINS(run.err, "cycles");
    const char *const ways[] = {"- | cat >y", "- >y", "/dev/stdout >y", "y >y"};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        test_shell("rcpsim run " PROGRAM "--json --save 0x4001000:4=%s", ways[i]);
        cr_assert_str_eq(test_shell("cmp x y && ls && rm y").out, "x\ny\n", "%s", ways[i]);
    }
}

Test(files, an_interrupted_export_leaves_nothing)
{
    /* The trace's first byte shows that the run is under way. */
    const char *const signals[] = {"INT", "TERM", "KILL"};
    const char *const run = "rcpsim run " PROGRAM "--rdp-trace old --trace=-";
    test_shell(ENDLESS "echo kept >old");
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        test_shell("sh -c 'echo $$; exec %s' | { read pid; read line; kill -%s $pid; }", run,
                   signals[i]);
    }
    test_shell("%s | head -c 1", run);
    cr_assert_str_eq(test_shell("ls; cat old").out, "old\nx\nkept\n");
}

/* The guard knows an output by its name in the help, so a flag that writes must not say FILE. */
Test(files, no_flag_writes_what_it_calls_an_input)
{
    test_run_t run = test_shell(
        BREAK "for command in $(rcpsim --help | sed -n 's/^  \\([a-z]*\\)  .*/\\1/p'); do "
              "  for flag in $(rcpsim $command --help | grep -o -- '--[a-z-]*\\[*=[^ ]*FILE' | "
              "                sed 's/\\[*=.*//'); do "
              "    timeout 300 rcpsim $command " PROGRAM "$flag=new </dev/null >/dev/null 2>&1; "
              "    echo $command $flag $?; "
              "  done; "
              "done");
    ASSERT_CONTAINS(run.out, "profile --baseline 2");
    cr_assert_str_eq(test_shell("ls").out, "x\n", "%s", run.out);
}
