#include "optimize/report.h"

#include "compare/report.h"
#include "profile/run.h"

#include <rcpsim/util/array.h>
#include <rcpsim/util/bytes.h>

#include <inttypes.h>

enum { ASSUMPTIONS_SHOWN = 6, CAUSE_COUNT = 5 };

typedef struct {
    const char *key, *words;
    int64_t cycles;
} optimize_cause_t;

static void list_causes(const rcpsim_cycles_saved_t *saving, optimize_cause_t causes[CAUSE_COUNT])
{
    causes[0] = (optimize_cause_t){"pairs", "by pairing", saving->pairs};
    causes[1] = (optimize_cause_t){"vector_waits", "in vector waits", saving->vector_waits};
    causes[2] = (optimize_cause_t){"load_waits", "in load waits", saving->load_waits};
    causes[3] = (optimize_cause_t){"store_waits", "in stores after loads", saving->store_waits};
    causes[4] = (optimize_cause_t){"instructions", "in instructions that no longer run",
                                   saving->instructions};
}

static void print_change(const rcpsim_change_t *change, uint64_t work)
{
    printf("  %s: saves %s (%.1f%%) in %s runs; moves %u, renames in %u%s\n",
           compare_place_text(&change->place).text, cli_count(change->saves).text,
           cli_percent(change->saves, work), cli_count(change->runs).text, change->moved,
           change->renamed, change->in_patch || !change->place.file ? "" : "; not in the patch");
    optimize_cause_t causes[CAUSE_COUNT];
    list_causes(&change->by_cause, causes);
    const char *lead = "      ";
    for (int lost = 0; lost < 2; lost++) {
        for (const optimize_cause_t *cause = causes; cause < causes + CAUSE_COUNT; cause++) {
            if (lost ? cause->cycles < 0 : cause->cycles > 0) {
                printf("%s%s%s %s", lead, lost ? "less " : "", cli_count(llabs(cause->cycles)).text,
                       cause->words);
                lead = ", ";
            }
        }
    }
    putchar('\n');
    for (uint32_t i = 0; i < change->assumption_count && i < ASSUMPTIONS_SHOWN; i++) {
        printf("      assumes that %s and %s never touch the same byte\n",
               cli_safe(profile_place_text(&change->assumptions[i].first).text).text,
               cli_safe(profile_place_text(&change->assumptions[i].second).text).text);
    }
    if (change->assumption_count > ASSUMPTIONS_SHOWN) {
        printf("      and likewise of %u more pairs, which --json lists\n",
               change->assumption_count - ASSUMPTIONS_SHOWN);
    }
}

static void print_loops(const rcpsim_optimization_t *result)
{
    if (result->loop_count) {
        printf("\n%-48s%11s%8s%7s%13s\n", "Hot loops, in cycles a turn", "turns", "before", "after",
               "lower bound");
    }
    for (uint32_t i = 0; i < result->loop_count; i++) {
        const rcpsim_hot_loop_t *loop = &result->loops[i];
        printf("  %-46s%11s%8u%7u%13u\n", compare_place_text(&loop->place).text,
               cli_count(loop->turns).text, loop->before, loop->after, loop->lower_bound);
    }
}

static void print_files(const optimize_outcome_t *outcome)
{
    const rcpsim_optimization_t *result = outcome->result;
    uint32_t listed = 0;
    for (uint32_t i = 0; i < result->change_count; i++) {
        listed += !result->changes[i].in_patch;
    }
    if (outcome->build_path) {
        printf("Wrote the new build to %s.\n", cli_safe(outcome->build_path).text);
    } else if (result->change_count) {
        puts("--write gives the new build.");
    }
    if (result->patch && outcome->patch_path) {
        printf("Wrote the patch to %s: apply it with `patch -p1`%s%s.\n",
               cli_safe(outcome->patch_path).text, result->patch_folder ? " in " : "",
               result->patch_folder ? cli_safe(result->patch_folder).text : "");
    } else if (result->patch) {
        puts("--patch gives the changes to the source.");
    }
    if (result->patch && outcome->newer_source) {
        printf("Warning: %s is newer than the build. The patch is right only for the source\nthat "
               "the build was made from.\n",
               cli_safe(outcome->newer_source).text);
    }
    if (listed) {
        printf(
            "No patch can make %u of the changes, as their code has no source or is from macros: "
            "%s lists them.\n",
            listed, outcome->listing_path ? cli_safe(outcome->listing_path).text : "--listing");
    }
}

void optimize_print(const optimize_outcome_t *outcome)
{
    const rcpsim_optimization_t *result = outcome->result;
    uint64_t before = compare_work(&outcome->pairs, 0);
    printf("%s: RSP work %s\n", cli_safe(rcpsim_ucode_name(outcome->ucode)).text,
           compare_change_text(before, compare_work(&outcome->pairs, 1)).text);
    puts(result->change_count ? "\nChanges, each proved, with the cycles that it saves"
                              : "\nNo faster order was found.");
    for (uint32_t i = 0; i < result->change_count; i++) {
        print_change(&result->changes[i], before);
    }
    print_loops(result);
    putchar('\n');
    if (result->unproved_count) {
        printf("Left out, for want of a proof: %u more.\n", result->unproved_count);
    }
    if (result->unlocated_words) {
        printf(
            "Assumed: %u words of overlays with no known place never branch into changed code.\n",
            result->unlocated_words);
    }
    const compare_pair_t *differing = compare_first_differing(&outcome->pairs);
    if (differing) {
        compare_print_difference(differing);
        puts(
            "Nothing was written. Something depends on time: code that does not wait for its DMA,\n"
            "which `rcpsim check` finds, or a ROM that notices its own speed.");
        return;
    }
    printf("Compared on %zu input%s: the same output.\n", outcome->pairs.count,
           outcome->pairs.count == 1 ? "" : "s");
    print_files(outcome);
}

static json_t *change_json(const rcpsim_change_t *change)
{
    json_t *object = compare_place_json(&change->place), *by_cause = json_object();
    json_t *assumptions = json_array();
    optimize_cause_t causes[CAUSE_COUNT];
    list_causes(&change->by_cause, causes);
    for (size_t i = 0; i < CAUSE_COUNT; i++) {
        json_object_set_new(by_cause, causes[i].key, json_integer(causes[i].cycles));
    }
    for (uint32_t i = 0; i < change->assumption_count; i++) {
        json_array_append_new(assumptions,
                              json_pack("[oo]", compare_place_json(&change->assumptions[i].first),
                                        compare_place_json(&change->assumptions[i].second)));
    }
    json_object_update_new(object,
                           json_pack("{si si si sI sI so sb so}", "words", (int)change->word_count,
                                     "moved", (int)change->moved, "renamed", (int)change->renamed,
                                     "runs", (json_int_t)change->runs, "saves_cycles",
                                     (json_int_t)change->saves, "by_cause", by_cause, "in_patch",
                                     change->in_patch, "assumed_apart", assumptions));
    return object;
}

json_t *optimize_json(const optimize_outcome_t *outcome)
{
    const rcpsim_optimization_t *result = outcome->result;
    json_t *changes = json_array(), *loops = json_array();
    for (uint32_t i = 0; i < result->change_count; i++) {
        json_array_append_new(changes, change_json(&result->changes[i]));
    }
    for (uint32_t i = 0; i < result->loop_count; i++) {
        const rcpsim_hot_loop_t *loop = &result->loops[i];
        json_t *object = compare_place_json(&loop->place);
        json_object_update_new(object,
                               json_pack("{sI si si si}", "turns", (json_int_t)loop->turns,
                                         "before", (int)loop->before, "after", (int)loop->after,
                                         "lower_bound", (int)loop->lower_bound));
        json_array_append_new(loops, object);
    }
    return json_pack(
        "{sI sI so so si si so so}", "before", (json_int_t)compare_work(&outcome->pairs, 0),
        "after", (json_int_t)compare_work(&outcome->pairs, 1), "changes", changes, "loops", loops,
        "unproved", (int)result->unproved_count, "unlocated_words", (int)result->unlocated_words,
        "patch_folder", cli_json_text(result->patch_folder), "newer_source",
        cli_json_text(outcome->newer_source));
}

static void list_change(FILE *out, const optimize_outcome_t *outcome, const rcpsim_change_t *change)
{
    size_t size;
    const uint8_t *old = rcpsim_ucode_text(outcome->ucode, &size);
    const rcpsim_symbols_t *symbols = rcpsim_job_symbols(outcome->pairs.items->jobs[0]);
    const rcpsim_overlay_t *home = rcpsim_symbols_overlay(symbols, change->place.overlay);
    fprintf(out, "# %s, %s: saves %s cycles\n", cli_safe(home->name).text,
            compare_place_text(&change->place).text, cli_count(change->saves).text);
    for (uint32_t word = change->first_word; word < change->first_word + change->word_count;
         word++) {
        uint32_t origin = outcome->result->origins[word],
                 now = load_be32(outcome->result->text + 4 * word);
        uint32_t pc = change->place.pc + 4 * (word - change->first_word);
        rcpsim_place_t was;
        rcpsim_symbols_locate_in(symbols, change->place.overlay, old + 4 * origin - home->code,
                                 &was);
        profile_text_t before = profile_disassembly(load_be32(old + 4 * origin), was.pc);
        profile_text_t after = profile_disassembly(now, pc);
        bool renamed = strcmp(before.text, after.text) != 0;
        fprintf(out, "  %03x  %08x  %-36s # from %03x%s%s%s%s\n", pc, now, after.text, was.pc,
                was.file ? ", " : "", was.file ? cli_safe(profile_place_text(&was).text).text : "",
                renamed ? ", was " : "", renamed ? before.text : "");
    }
    fputc('\n', out);
}

void optimize_print_listing(FILE *out, const optimize_outcome_t *outcome)
{
    for (uint32_t i = 0; i < outcome->result->change_count; i++) {
        if (!outcome->result->changes[i].in_patch) {
            list_change(out, outcome, &outcome->result->changes[i]);
        }
    }
}
