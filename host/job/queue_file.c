/* A file of commands for libdragon's queue: text, or the big-endian words themselves. */
#include "host/formats/text.h"
#include "host/job/queue.h"

#include <rcpsim/util/bytes.h>

#include <string.h>
#include <strings.h>

enum { LIMIT_QUEUE_BYTES = 4 << 20, ARGUMENT_MASK = 0xFFFFFF };

static const char SEPARATORS[] = " \t,";

typedef struct {
    rcpsim_job_t *job;
    const char *path;
    uint32_t line;
    bool after_sleep;
    rcpsim_error_t *error;
} queue_reader_t;

static rcpsim_result_t add_word(queue_reader_t *reader, uint32_t word)
{
    queue_t *queue = reader->job->queue;
    if (queue->word_count == LIMIT_QUEUE_BYTES / 4) {
        return OVER_LIMIT(reader->error, "%s: more than %d MiB of commands", reader->path,
                          LIMIT_QUEUE_BYTES >> 20);
    }
    if (reader->after_sleep) {
        if (!array_grow(&queue->batches, queue->batch_count, sizeof(queue_batch_t))) {
            return NO_MEMORY(reader->error);
        }
        queue->batches[queue->batch_count++] =
            (queue_batch_t){4 * (uint32_t)queue->word_count, word};
        reader->after_sleep = false;
    }
    if (!array_grow(&queue->words, queue->word_count, sizeof word)) {
        return NO_MEMORY(reader->error);
    }
    queue->words[queue->word_count++] = word;
    return RCPSIM_OK;
}

static rcpsim_result_t read_word(const queue_reader_t *reader, const char *text, uint32_t *word)
{
    if (!job_value(reader->job, text, word)) {
        return BAD_FORMAT(reader->error, "%s:%u: \"%.64s\" is not a number or a symbol",
                          reader->path, reader->line, text);
    }
    return RCPSIM_OK;
}

static rcpsim_result_t find_command(const queue_reader_t *reader, const char *name,
                                    uint32_t *opcode)
{
    const queue_command_t *commands = reader->job->queue->commands;
    const char *example = NULL;
    for (int any_case = 0; any_case < 2; any_case++) {
        for (*opcode = 0; *opcode < QUEUE_OPCODES; ++*opcode) {
            const queue_command_t *command = &commands[*opcode];
            if (command->name && (any_case ? strcasecmp : strcmp)(command->name, name) == 0) {
                return RCPSIM_OK;
            }
            if (command->name && strcasecmp(command->handler, name) == 0) {
                example = command->name;
            }
        }
    }
    if (example) {
        return BAD_FORMAT(
            reader->error,
            "%s:%u: several commands share the handler %s: add the first byte, as in %s",
            reader->path, reader->line, name, example);
    }
    return BAD_FORMAT(reader->error,
                      "%s:%u: \"%.64s\" is neither a number nor a command of the overlays given",
                      reader->path, reader->line, name);
}

static rcpsim_result_t read_first_word(const queue_reader_t *reader, const char *first, char **rest,
                                       uint32_t *word)
{
    if (text_number(first, word)) {
        return RCPSIM_OK;
    }
    uint32_t opcode;
    TRY(find_command(reader, first, &opcode));
    const char *argument = strtok_r(NULL, SEPARATORS, rest);
    *word = 0;
    if (argument) {
        TRY(read_word(reader, argument, word));
    }
    if (*word > ARGUMENT_MASK) {
        return BAD_FORMAT(reader->error,
                          "%s:%u: %s does not fit in the 24 bits beside the command's first byte",
                          reader->path, reader->line, argument);
    }
    *word |= opcode << 24;
    return RCPSIM_OK;
}

static rcpsim_result_t read_line(queue_reader_t *reader, char *line)
{
    line[strcspn(line, "#")] = 0;
    char *rest;
    const char *token = strtok_r(line, SEPARATORS, &rest);
    if (!token) {
        return RCPSIM_OK;
    }
    uint32_t word = 0;
    if (strcasecmp(token, "sleep") != 0) {
        TRY(read_first_word(reader, token, &rest, &word));
    }
    /* Command 0 is how the engine learns that there is no more for now. */
    bool sleeps = word >> 24 == 0;
    const queue_command_t *command = &reader->job->queue->commands[word >> 24];
    if (sleeps && (word != 0 || strtok_r(NULL, SEPARATORS, &rest))) {
        return BAD_FORMAT(reader->error,
                          "%s:%u: command 0 is sleep, which takes nothing: a line starts with a "
                          "command's name or its whole first word",
                          reader->path, reader->line);
    }
    if (sleeps) {
        reader->after_sleep = true;
        return RCPSIM_OK;
    }
    if (command->words == 0) {
        return BAD_FORMAT(reader->error, "%s:%u: none of the overlays given has a command 0x%02x",
                          reader->path, reader->line, word >> 24);
    }
    TRY(add_word(reader, word));
    uint32_t count = 1;
    for (; (token = strtok_r(NULL, SEPARATORS, &rest)); count++) {
        if (count == command->words) {
            return BAD_FORMAT(reader->error, "%s:%u: too many words: command 0x%02x has %u",
                              reader->path, reader->line,
                              (uint32_t)(command - reader->job->queue->commands), command->words);
        }
        TRY(read_word(reader, token, &word));
        TRY(add_word(reader, word));
    }
    for (; count < command->words; count++) {
        TRY(add_word(reader, 0));
    }
    return RCPSIM_OK;
}

static rcpsim_result_t read_text(queue_reader_t *reader, const file_t *file)
{
    text_t text;
    rcpsim_result_t result = text_split(&text, file, reader->error);
    while (result == RCPSIM_OK && reader->line < text.count) {
        result = read_line(reader, text.lines[reader->line++]);
    }
    text_free(&text);
    return result;
}

static rcpsim_result_t read_binary(queue_reader_t *reader, const file_t *file)
{
    if (file->size % 4) {
        return BAD_FORMAT(reader->error, "%s: its %zu bytes are not whole words", file->path,
                          file->size);
    }
    for (size_t at = 0; at < file->size; at += 4) {
        TRY(add_word(reader, load_be32(file->bytes + at)));
    }
    return RCPSIM_OK;
}

rcpsim_result_t queue_read_commands(rcpsim_job_t *job, const char *path, rcpsim_error_t *error)
{
    file_t file;
    TRY(file_set_read(&job->files, path, LIMIT_TEXT_FILE_BYTES, &file, error));
    queue_reader_t reader = {job, path, .error = error};
    TRY((text_ends_with(path, ".bin") ? read_binary : read_text)(&reader, &file));
    if (job->queue->word_count == 0) {
        return BAD_FORMAT(error, "%s: the file holds no commands", path);
    }
    return RCPSIM_OK;
}
