/* A path is the set of instructions that one execution runs, however often its loops turn. */
#include "profile/paths.h"

#include "profile/rerun.h"

#include <rcpsim/util/array.h>
#include <rcpsim/util/map.h>
#include <rcpsim/util/try.h>

#include <sys/param.h>

enum { PATHS_KEPT_MAX = 4096, PLACES_SHOWN = 3 };

typedef struct {
    uint32_t command;       /* an index into the profile's */
    uint32_t *instructions; /* in the order first run; NULL for all its paths past the limit */
    uint32_t length;
    uint32_t example; /* the address of its first execution */
    uint64_t count, cycles, least, most;
} code_path_t;

typedef struct {
    const rcpsim_profile_t *profile;
    map_t instruction_at, path_of_hash;
    code_path_t *paths;
    uint32_t count;
    bool out_of_memory;

    /* The execution under way, if its `command` is one. Its `cycles` are those up to `since`. */
    code_path_t current;
    uint64_t hash, since, number;
    uint64_t *last_run_in; /* for each instruction, the `number` of that execution */
    bool awake;
} path_finder_t;

static uint64_t mixed(uint64_t value)
{
    value = (value + 1) * 0x9E3779B97F4A7C15u;
    return (value ^ value >> 29) * 0xBF58476D1CE4E5B9u;
}

static code_path_t *find_path(path_finder_t *finder)
{
    const code_path_t *current = &finder->current;
    uint64_t rest = mixed(~(uint64_t)current->command);
    uint32_t index = finder->count;
    bool is_full = finder->count >= PATHS_KEPT_MAX;
    if (map_get(&finder->path_of_hash, rest + finder->hash, &index) ||
        (is_full && map_get(&finder->path_of_hash, rest, &index))) {
        return &finder->paths[index];
    }
    if (!array_grow(&finder->paths, index, sizeof *current) ||
        !map_put(&finder->path_of_hash, rest + (is_full ? 0 : finder->hash), index)) {
        finder->out_of_memory = true;
        return NULL;
    }
    code_path_t *path = &finder->paths[finder->count++];
    *path = (code_path_t){
        .command = current->command, .example = current->example, .least = UINT64_MAX};
    if (!is_full) {
        path->length = current->length;
        path->instructions = memcpy(profile_allocate(path->length, sizeof(uint32_t)),
                                    current->instructions, path->length * sizeof(uint32_t));
    }
    return path;
}

static void count_until(path_finder_t *finder, uint64_t cycle)
{
    finder->current.cycles += finder->awake ? cycle - finder->since : 0;
    finder->since = cycle;
}

/* Ends the execution under way, and starts one of `next` unless that is NULL. */
static void pass_on(path_finder_t *finder, const rcpsim_list_command_t *next)
{
    code_path_t *current = &finder->current;
    code_path_t *path = current->command == RCPSIM_NO_INDEX ? NULL : find_path(finder);
    if (path) {
        path->count++;
        path->cycles += current->cycles;
        path->least = MIN(path->least, current->cycles);
        path->most = MAX(path->most, current->cycles);
    }
    const rcpsim_profile_command_t *row =
        profile_find_command(finder->profile, next ? next->name : NULL);
    *current = (code_path_t){.command = row ? row - finder->profile->commands : RCPSIM_NO_INDEX,
                             .instructions = current->instructions,
                             .example = next ? next->address : 0};
    finder->hash = 0;
    finder->number++;
}

static void instruction_runs(path_finder_t *finder, const rcpsim_console_t *console, uint32_t pc)
{
    uint32_t index;
    if (map_get(&finder->instruction_at,
                profile_code_key(pc, rcpsim_console_code_origin(console, pc)), &index) &&
        finder->last_run_in[index] != finder->number) {
        finder->last_run_in[index] = finder->number;
        finder->current.instructions[finder->current.length++] = index;
        finder->hash += mixed(index);
    }
}

static void observe(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    path_finder_t *finder = user;
    switch (event->kind) {
    case RCPSIM_EVENT_INSTRUCTION: instruction_runs(finder, console, event->instruction.pc); break;
    case RCPSIM_EVENT_POLL: finder->since += event->poll.cycles; break;
    case RCPSIM_EVENT_TASK_START: pass_on(finder, NULL); break;
    case RCPSIM_EVENT_LIST_COMMAND:
        if (!event->list_command->folded) {
            count_until(finder, event->cycle);
            pass_on(finder, event->list_command);
            finder->awake = true;
        }
        break;
    default:
        count_until(finder, event->cycle);
        finder->awake = event->kind == RCPSIM_EVENT_RSP_START;
    }
}

/* By its label, if it has one of its own. */
static profile_text_t place_name(const rcpsim_profile_t *profile, uint32_t instruction)
{
    const rcpsim_place_t *place = &profile->instructions[instruction].place;
    if (!place->label) {
        return profile_place_text(place);
    }
    return place->label_offset == 0 ? profile_format("%s", place->label)
           : place->file            ? profile_place_text(place)
                                    : profile_format("%s+0x%x", place->label, place->label_offset);
}

/* The start of each stretch of code that `path` runs and `other` does not, in order. */
static json_t *departures(const rcpsim_profile_t *profile, const code_path_t *path,
                          const code_path_t *other)
{
    bool *shared = profile_allocate(profile->instruction_count, sizeof *shared);
    for (uint32_t i = 0; other->instructions && i < other->length; i++) {
        shared[other->instructions[i]] = true;
    }
    json_t *names = json_array();
    for (uint32_t i = 0; path->instructions && i < path->length; i++) {
        uint32_t own = path->instructions[i];
        bool goes_on = i > 0 && path->instructions[i - 1] == own - 1 && !shared[own - 1];
        if (!shared[own] && !goes_on) {
            json_array_append_new(names, cli_json_text(place_name(profile, own).text));
        }
    }
    free(shared);
    return names;
}

static json_t *functions_on(const rcpsim_profile_t *profile, const code_path_t *path)
{
    bool *named = profile_allocate(profile->function_count, sizeof *named);
    json_t *names = json_array();
    for (uint32_t i = 0; path->instructions && i < path->length; i++) {
        uint32_t function = profile->instructions[path->instructions[i]].function;
        if (!named[function]) {
            named[function] = true;
            json_array_append_new(names, cli_json_text(profile->functions[function].name));
        }
    }
    free(named);
    return names;
}

static json_t *path_json(const profile_run_t *run, const code_path_t *path,
                         const code_path_t *commonest)
{
    const rcpsim_profile_t *profile = run->profile;
    const code_path_t *usual = path->instructions ? commonest : path;
    return json_pack("{so sI sI sI sI so sb so so so}", "command",
                     cli_json_text(profile->commands[path->command].name), "count",
                     (json_int_t)path->count, "cycles", (json_int_t)path->cycles, "least",
                     (json_int_t)path->least, "most", (json_int_t)path->most, "first_at",
                     cli_json_text(profile_address_text(run, path->example).text), "is_rest",
                     !path->instructions, "functions", functions_on(profile, path), "adds",
                     departures(profile, path, usual), "skips", departures(profile, usual, path));
}

/* The commands with most work first, and each one's commonest path first. */
static json_t *paths_json(const profile_run_t *run, const path_finder_t *finder)
{
    const rcpsim_profile_t *profile = run->profile;
    profile_rank_t *commands = profile_allocate(profile->command_count, sizeof *commands);
    profile_rank_t *paths = profile_allocate(finder->count, sizeof *paths);
    for (uint32_t i = 0; i < profile->command_count; i++) {
        commands[i].index = i;
    }
    for (uint32_t i = 0; i < finder->count; i++) {
        const code_path_t *path = &finder->paths[i];
        paths[i] = (profile_rank_t){path->instructions ? path->count : 0, i, 0};
        commands[path->command].weight += path->cycles;
    }
    profile_rank(commands, profile->command_count);
    profile_rank(paths, finder->count);
    json_t *rows = json_array();
    for (uint32_t command = 0; command < profile->command_count; command++) {
        const code_path_t *commonest = NULL;
        for (uint32_t i = 0; i < finder->count; i++) {
            const code_path_t *path = &finder->paths[paths[i].index];
            if (path->command == commands[command].index) {
                commonest = commonest ? commonest : path;
                json_array_append_new(rows, path_json(run, path, commonest));
            }
        }
    }
    free(paths);
    free(commands);
    return rows;
}

rcpsim_result_t profile_paths(const profile_run_t *run, json_t **rows, rcpsim_error_t *error)
{
    const rcpsim_profile_t *profile = run->profile;
    path_finder_t finder = {
        .profile = profile,
        .current = {.command = RCPSIM_NO_INDEX,
                    .instructions = profile_allocate(profile->instruction_count, sizeof(uint32_t))},
        .last_run_in = profile_allocate(profile->instruction_count, sizeof(uint64_t))};
    for (uint32_t i = 0; i < profile->instruction_count; i++) {
        const rcpsim_place_t *place = &profile->instructions[i].place;
        finder.out_of_memory |=
            profile->instructions[i].cost.instructions > 0 &&
            !map_put(&finder.instruction_at, profile_code_key(place->pc, place->origin), i);
    }
    rcpsim_result_t result = profile_rerun(
        run,
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_INSTRUCTION) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_POLL) |
            RCPSIM_EVENT_BIT(RCPSIM_EVENT_TASK_START) |
            RCPSIM_EVENT_BIT(RCPSIM_EVENT_LIST_COMMAND) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_RSP_START) |
            RCPSIM_EVENT_BIT(RCPSIM_EVENT_RSP_HALT),
        observe, &finder, NULL, 0, error);
    /* One that the end of the run cuts off is no path. */
    if (!finder.awake) {
        pass_on(&finder, NULL);
    }
    if (result == RCPSIM_OK && finder.out_of_memory) {
        result = NO_MEMORY(error);
    }
    *rows = paths_json(run, &finder);
    for (uint32_t i = 0; i < finder.count; i++) {
        free(finder.paths[i].instructions);
    }
    free(finder.paths);
    free(finder.current.instructions);
    free(finder.last_run_in);
    free(finder.instruction_at.slots);
    free(finder.path_of_hash.slots);
    return result;
}

static void print_names(const char *words, const json_t *row, const char *key, size_t most)
{
    const json_t *names = json_object_get(row, key);
    size_t count = json_array_size(names);
    for (size_t i = 0; i < MIN(count, most); i++) {
        printf("%s%s", i == 0 ? words : ", ",
               cli_safe(json_string_value(json_array_get(names, i))).text);
    }
    if (count > most) {
        printf(" and %zu more", count - most);
    }
}

void profile_print_paths(const json_t *rows, size_t most)
{
    const char *command = NULL;
    for (size_t i = 0, rank = 0; i < json_array_size(rows); i++, rank++) {
        const json_t *row = json_array_get(rows, i);
        if (!command || strcmp(command, profile_string(row, "command")) != 0) {
            command = profile_string(row, "command");
            rank = 0;
            printf("\n      count    least     mean     most  first at  cycles of work by path of "
                   "%s\n",
                   cli_safe(command).text);
        }
        if (rank >= most) {
            continue;
        }
        uint64_t count = profile_integer(row, "count");
        printf("%11s %8s %8s %8s  %s", cli_count(count).text,
               cli_count(profile_integer(row, "least")).text,
               cli_count((profile_integer(row, "cycles") + count / 2) / count).text,
               cli_count(profile_integer(row, "most")).text,
               cli_safe(profile_string(row, "first_at")).text);
        if (json_is_true(json_object_get(row, "is_rest"))) {
            fputs("  (other paths)", stdout);
        } else if (rank == 0) {
            print_names("  through ", row, "functions", 3 * (size_t)PLACES_SHOWN);
        }
        print_names("  + ", row, "adds", PLACES_SHOWN);
        print_names("  - ", row, "skips", PLACES_SHOWN);
        putchar('\n');
    }
}
