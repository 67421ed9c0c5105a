/* Chrome trace JSON. Each unit is a thread, and the FIFO's fill a counter. */
#include "profile/exports.h"

#include <rcpsim/util/array.h>

#include <inttypes.h>

enum { NANOSECONDS_A_CYCLE = 1000000000 / RCPSIM_CLOCK_HZ };

static void write_string(FILE *stream, const char *text)
{
    json_t *string = cli_json_text(text);
    json_dumpf(string, stream, JSON_ENCODE_ANY);
    json_decref(string);
}

/* In microseconds, exactly, so that slices that touch do not overlap. */
static void write_time(FILE *stream, const char *key, uint64_t cycles)
{
    uint64_t nanoseconds = cycles * NANOSECONDS_A_CYCLE;
    fprintf(stream, ",\"%s\":%" PRIu64 ".%03" PRIu64, key, nanoseconds / 1000, nanoseconds % 1000);
}

void profile_begin_trace(FILE *stream, const char *title)
{
    static const char *const threads[] = {"RSP", "RSP waiting", "DMA", "RDP"};
    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
          "{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":",
          stream);
    write_string(stream, title);
    fputs("}}", stream);
    for (size_t track = 0; track < COUNT_OF(threads); track++) {
        fprintf(stream,
                ",\n{\"ph\":\"M\",\"pid\":1,\"tid\":%zu,\"name\":\"thread_name\",\"args\":{"
                "\"name\":\"%s\"}}",
                track + 2, threads[track]);
    }
}

void profile_trace_slice(FILE *stream, const rcpsim_slice_t *slice)
{
    if (slice->track == RCPSIM_TRACK_FIFO) {
        fputs(",\n{\"ph\":\"C\",\"pid\":1,\"name\":\"FIFO\"", stream);
        write_time(stream, "ts", slice->start);
        fprintf(stream, ",\"args\":{\"bytes\":%" PRIu64 "}}", slice->bytes);
        return;
    }
    fprintf(stream, ",\n{\"ph\":\"X\",\"pid\":1,\"tid\":%d,\"name\":", (int)slice->track + 2);
    write_string(stream, slice->track == RCPSIM_TRACK_WAITS ? profile_cause_words(slice->cause)
                                                            : slice->name);
    write_time(stream, "ts", slice->start);
    write_time(stream, "dur", slice->end - slice->start);
    fprintf(stream, ",\"args\":{\"cycles\":%" PRIu64 ",\"%s\":\"0x%x\"", slice->end - slice->start,
            slice->track == RCPSIM_TRACK_WAITS ? "pc" : "address", slice->address);
    if (slice->bytes > 0) {
        fprintf(stream, ",\"bytes\":%" PRIu64, slice->bytes);
    }
    if (slice->pixels > 0) {
        fprintf(stream, ",\"pixels\":%" PRIu64, slice->pixels);
    }
    if (slice->producer) {
        fputs(",\"from\":", stream);
        write_string(stream, slice->producer);
    }
    fputs("}}", stream);
}

void profile_end_trace(FILE *stream)
{
    fputs("\n]}\n", stream);
}
