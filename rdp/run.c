/* The chip in time: one side fetches words into the command buffer, and the other runs them. */
#include "rdp/chip.h"
#include "rdp/reach.h"

#include <endian.h>
#include <string.h>
#include <sys/param.h>

#define DMEM_MASK 0xfffu

static const rdp_slot_t *buffered(const rdp_buffer_t *buffer, uint32_t index)
{
    return &buffer->slots[(buffer->head + index) % RDP_BUFFER_SLOTS];
}

static bool has_whole_command(const rdp_buffer_t *buffer)
{
    return buffer->count > 0 &&
           buffer->count >= rdp_opcode_length(rdp_opcode(buffered(buffer, 0)->word));
}

static bool can_start_command(const rdp_t *rdp)
{
    return !rdp->executing && !rdp->frozen && !rdp->hang.reason && has_whole_command(&rdp->buffer);
}

/* How many words to ask for now. While commands run, it waits for room enough to be worth it. */
static inline uint32_t words_wanted(const rdp_t *rdp)
{
    const rdp_buffer_t *buffer = &rdp->buffer;
    if (buffer->arriving) {
        return 0;
    }
    uint32_t left = rdp_bytes_to_fetch(&rdp->transfer) / 8;
    uint32_t room = buffer->capacity - buffer->count;
    if (left <= room) {
        return left;
    }
    bool stopped = rdp->frozen || rdp->hang.reason || !has_whole_command(buffer);
    return room >= buffer->refill_room || stopped ? room : 0;
}

static uint64_t read_command_word(const rdp_t *rdp, uint32_t address, bool xbus)
{
    if (xbus) {
        return rdp->port.read_dmem(rdp->port.user, address);
    }
    uint64_t word = 0;
    if (address < RCPSIM_RDRAM_SIZE) {
        memcpy(&word, rdp->port.bus.rdram + address, sizeof word);
    }
    return be64toh(word);
}

static bool next_word_is_left_out(const rdp_t *rdp, uint32_t buffered_words)
{
    const rcpsim_rdp_rewriting_t *rewriting = &rdp->rewriting;
    uint64_t index =
        rdp->next_offset / 8 - rewriting->offset / 8 + buffered_words + rdp->words_left_out;
    return index < rewriting->word_count && rewriting->left_out[index];
}

/* Memory is read now, at the end of the fetch, which is also when CURRENT moves. */
static void finish_fetch(rdp_t *rdp)
{
    rdp_buffer_t *buffer = &rdp->buffer;
    rdp_transfer_t *transfer = &rdp->transfer;
    uint32_t mask = rdp->xbus ? DMEM_MASK : UINT32_MAX;
    uint32_t first = transfer->current;
    uint32_t words = MIN(buffer->arriving, rdp_bytes_to_fetch(transfer) / 8);

    const bool xbus = rdp->xbus;
    const bool leaves_out = rdp->rewriting.word_count;
    uint32_t tail = buffer->head + buffer->count;
    for (uint32_t i = 0; i < words; i++) {
        if (leaves_out && next_word_is_left_out(rdp, tail - buffer->head)) {
            rdp->words_left_out++;
            words = MIN(words + 1, rdp_bytes_to_fetch(transfer) / 8);
            continue;
        }
        uint32_t address = (first + 8 * i) & mask;
        buffer->slots[tail++ % RDP_BUFFER_SLOTS] =
            (rdp_slot_t){read_command_word(rdp, address, xbus), address, xbus};
    }
    buffer->count = tail - buffer->head;
    transfer->current += 8 * words;
    buffer->arriving = 0;
    buffer->arrival = RDP_NEVER;
    rdp->last_arrival = rdp->now;
    if (transfer->end_valid && rdp_bytes_to_fetch(transfer) == 0) {
        rdp_take_next_transfer(transfer);
    }
    if (words && rdp_is_observed(rdp, RCPSIM_EVENT_RDP_FETCH)) {
        rcpsim_event_t event = {.kind = RCPSIM_EVENT_RDP_FETCH,
                                .cycle = rdp->now,
                                .fetch = {first & mask, 8 * words, rdp->xbus}};
        rdp->observer(rdp->observer_user, &event);
    }
}

static uint32_t pixels_drawn(const render_work_t *work)
{
    return work->action == RENDER_DID_DRAW ? work->pixels : 0;
}

/* Reports the latest command. `cost` is NULL at its start. */
static void send_command(const rdp_t *rdp, const cost_t *cost)
{
    rcpsim_event_t event = {
        .kind = cost ? RCPSIM_EVENT_RDP_COMMAND_END : RCPSIM_EVENT_RDP_COMMAND_START,
        .cycle = cost ? rdp->command_end : rdp->now,
        .command = {.words = rdp->words,
                    .word_count = rdp_opcode_length(rdp_opcode(rdp->words[0])),
                    .address = rdp->first_slot.address,
                    .from_dmem = rdp->first_slot.from_dmem,
                    .index = rdp->index,
                    .offset = rdp->offset},
    };
    if (cost) {
        const render_work_t *work = render_work(rdp->render);
        event.command.pixels = pixels_drawn(work);
        event.command.spoiled_pixels = work->spoiled;
        event.command.cycles = cost->total;
        memcpy(event.command.by_cause, cost->by_cause, sizeof cost->by_cause);
    }
    rdp->observer(rdp->observer_user, &event);
}

/* The latest command, which began at `start`, has nothing more to ask of the bus. */
static void settle_command(rdp_t *rdp, uint64_t start)
{
    cost_t cost;
    cost_in_clocks(&rdp->cost, &rdp->tally, &cost, rdp->counters.by_cause);
    rdp->counters.commands++;
    rdp->counters.pixels += pixels_drawn(render_work(rdp->render));
    rdp->counters.assumed_cycles += cost.assumed;
    rdp->tmem_count += (uint32_t)cost.tmem;
    rdp->command_end = start + cost.total;
    if (rdp_is_observed(rdp, RCPSIM_EVENT_RDP_COMMAND_END)) {
        send_command(rdp, &cost);
    }
}

static traffic_scene_t scene_of(rdp_t *rdp)
{
    return (traffic_scene_t){&rdp->cost, &rdp->port.bus, render_work(rdp->render), &rdp->tally,
                             rdp->counters.uses};
}

/* The next fetch has its turn in between, so this goes no further than the one under way. */
static void use_bus(rdp_t *rdp, uint64_t cycle)
{
    traffic_scene_t scene = scene_of(rdp);
    uint64_t arrival = rdp->buffer.arrival;
    rdp->on_the_bus = !traffic_advance(&rdp->traffic, &scene, MIN(cycle, arrival));
    if (rdp->on_the_bus) {
        rdp->command_end =
            arrival < cycle ? arrival + 1 : traffic_soonest_end(&rdp->traffic, &scene);
    } else {
        settle_command(rdp, rdp->traffic.start);
    }
}

static void time_command(rdp_t *rdp, const render_work_t *work)
{
    const rcpsim_rdp_state_t *state = render_state(rdp->render);
    rdp_opcode_t opcode = rdp_opcode(rdp->words[0]);
    rdp->work += cost_least(state, work);
    cost_begin(&rdp->cost, opcode, state, work, &rdp->tally, rdp->counters.uses);
    rdp->on_the_bus = work->span_count > 0 && !rdp->cost.ideal;
    if (rdp->on_the_bus) {
        traffic_scene_t scene = scene_of(rdp);
        traffic_begin(&rdp->traffic, &scene, opcode, state, rdp->now);
    } else {
        settle_command(rdp, rdp->now);
    }
}

/* False if the words that are already here after a primitive keep every setting from it. */
static bool tail_is_exposed(const rdp_t *rdp, uint64_t primitive, uint32_t length)
{
    bool is_safe = rdp->cost.ideal || rdp->rewriting.assumes_syncs;
    if (is_safe || rdp->rewriting.rewriter) {
        return !is_safe;
    }
    uint8_t tiles =
        rdp_tiles_sampled(&render_state(rdp->render)->modes, MAX(rdp_command_tile(primitive), 0));
    for (uint32_t i = length; i < rdp->buffer.count; i++) {
        uint64_t word = buffered(&rdp->buffer, i)->word;
        if (rdp_shields(rdp_opcode(word)) || rdp_can_reach(word, tiles)) {
            return !rdp_shields(rdp_opcode(word));
        }
    }
    return true;
}

static void drop_command(rdp_t *rdp, uint32_t length)
{
    rdp->buffer.head += length;
    rdp->buffer.count -= length;
    rdp->next_index++;
    rdp->next_offset += 8 * length;
}

static void start_command(rdp_t *rdp)
{
    rdp_buffer_t *buffer = &rdp->buffer;
    uint64_t *words = rdp->words;
    rdp->first_slot = *buffered(buffer, 0);
    rdp->index = rdp->next_index;
    rdp->offset = rdp->next_offset;
    words[0] = rdp->first_slot.word;
    uint32_t length = rdp_opcode_length(rdp_opcode(words[0]));
    for (uint32_t i = 1; i < length; i++) {
        words[i] = buffered(buffer, i)->word;
    }
    rcpsim_rdp_rewrite_t rewrite = rdp->rewriting.rewriter
                                       ? rdp->rewriting.rewriter(rdp->rewriting.user, words)
                                       : RCPSIM_RDP_RUN;
    if (rewrite == RCPSIM_RDP_SKIP) {
        drop_command(rdp, length);
        return;
    }
    rdp->pipe_busy = true;
    if (rdp_is_observed(rdp, RCPSIM_EVENT_RDP_COMMAND_START)) {
        send_command(rdp, NULL);
    }

    if (rdp->now > rdp->command_end) {
        render_idle(rdp->render, rdp->now - rdp->command_end);
    }
    if (rdp_draws(rdp_opcode(words[0]))) {
        render_expose_tail(rdp->render, tail_is_exposed(rdp, words[0], length));
    }
    const render_work_t *work = render_execute(rdp->render, words);
    if (work->hang) {
        rdp->hang = (rdp_hang_t){work->hang, buffered(buffer, 0)->address, words[0]};
        return;
    }
    rdp->executing = true;
    rdp->loading = work->action == RENDER_DID_LOAD;
    rdp->syncing = rdp_opcode(words[0]) == RDP_OP_SYNC_FULL;
    rdp_counters_t *counters = &rdp->counters;
    if (counters->commands > 0) {
        counters->starved_cycles += rdp->now - rdp->command_end;
    }
    counters->full_syncs += rdp->syncing;
    time_command(rdp, work);
    if (rewrite == RCPSIM_RDP_RUN) {
        drop_command(rdp, length);
    }
}

static void start_fetch(rdp_t *rdp, uint32_t words)
{
    const cost_model_t *model = &rdp->cost;
    rdp_constant_index_t latency = rdp->xbus ? RDP_K_FETCH_DMEM : RDP_K_FETCH_RDRAM;
    ticks_t data = words * model->ticks[RDP_K_BUS_WORD];
    ticks_t ticks = cost_use(model, rdp->counters.uses, latency, 1) + data;
    if (!rdp->xbus && !model->ideal) {
        const rdp_bus_t *bus = &rdp->port.bus;
        ticks += bus->request_commands(bus->context, rdp->now * RDP_TICKS_PER_CLOCK,
                                       rdp->transfer.current,
                                       MIN(ticks, data + model->ticks[RDP_K_READ_HOLD]));
    }
    rdp->buffer.arriving = words;
    rdp->buffer.arrival = rdp->now + ticks / RDP_TICKS_PER_CLOCK;
}

static void finish_command(rdp_t *rdp)
{
    if (rdp->syncing) {
        rdp->pipe_busy = false;
        rdp->port.raise_interrupt(rdp->port.user, rdp->now);
    }
    rdp->executing = rdp->loading = rdp->syncing = false;
}

static void pass_time(rdp_t *rdp, uint64_t cycle)
{
    uint32_t elapsed = (uint32_t)(cycle - rdp->now);
    rdp->clock_count += elapsed;
    rdp->buffer_count += rdp->buffer.count ? elapsed : 0;
    rdp->pipe_count += rdp->pipe_busy ? elapsed : 0;
    rdp->now = cycle;
}

/* When the fetch or the command under way ends. */
static uint64_t next_completion(const rdp_t *rdp)
{
    return MIN(rdp->buffer.arrival, rdp->executing ? rdp->command_end : RDP_NEVER);
}

static void fall_quiet(rdp_t *rdp)
{
    uint64_t turn = rdp->on_the_bus ? traffic_next_turn(&rdp->traffic) : RDP_NEVER;
    rdp->quiet_until = MIN(next_completion(rdp), turn);
}

typedef enum { CATCH_UP, ADVANCE, DRAIN } manner_t;

static bool run_until(rdp_t *rdp, uint64_t cycle, manner_t manner)
{
    uint64_t work_limit = rdp->work_limit + (manner == CATCH_UP ? RCPSIM_CLOCK_HZ : 0);
    rdp->quiet_until = 0;
    cycle = MAX(cycle, rdp->now);
    for (;;) {
        while (can_start_command(rdp)) {
            if ((rdp->pausing && manner != CATCH_UP) || rdp->work >= work_limit) {
                return false;
            }
            start_command(rdp);
        }
        uint32_t words = words_wanted(rdp);
        if (words) {
            start_fetch(rdp, words);
        }
        cycle = rdp->pausing && manner == DRAIN ? rdp->now : cycle;
        if (rdp->on_the_bus) {
            use_bus(rdp, cycle);
            if (rdp->pausing && manner == DRAIN && !rdp->on_the_bus) {
                cycle = MAX(rdp->now,
                            rdp->traffic.start + rdp->tally.last_request / RDP_TICKS_PER_CLOCK);
            }
        }

        uint64_t next = next_completion(rdp);
        if (next == RDP_NEVER && (manner == DRAIN || cycle == RDP_NEVER)) {
            return true;
        }
        pass_time(rdp, MIN(next, cycle));
        if (next > cycle) {
            fall_quiet(rdp);
            return true;
        }
        if (rdp->buffer.arrival == next) {
            finish_fetch(rdp);
        }
        if (rdp->executing && rdp->command_end == next) {
            finish_command(rdp);
        }
    }
}

/* The others ask far more often than a command or a fetch ends. False if there is more to do. */
static inline bool pass_quietly(rdp_t *rdp, uint64_t cycle)
{
    rdp->pausing = false;
    if (cycle >= rdp->quiet_until) {
        if (!rdp->quiet_until || cycle >= next_completion(rdp)) {
            return false;
        }
        rdp->quiet_until = 0;
        use_bus(rdp, cycle);
        if (!rdp->on_the_bus) {
            return false;
        }
        fall_quiet(rdp);
    }
    pass_time(rdp, MAX(cycle, rdp->now));
    return true;
}

bool rdp_advance(rdp_t *rdp, uint64_t cycle)
{
    return pass_quietly(rdp, cycle) || run_until(rdp, cycle, ADVANCE);
}

void rdp_catch_up(rdp_t *rdp, uint64_t cycle)
{
    if (!pass_quietly(rdp, cycle)) {
        run_until(rdp, cycle, CATCH_UP);
    }
}

uint64_t rdp_drain(rdp_t *rdp, uint64_t cycle)
{
    rdp->pausing = false;
    run_until(rdp, cycle, DRAIN);
    return rdp->now;
}

void rdp_pause(rdp_t *rdp)
{
    rdp->pausing = true;
}

uint64_t rdp_next_change(const rdp_t *rdp)
{
    bool acts_now = !rdp->quiet_until && (can_start_command(rdp) || words_wanted(rdp));
    return acts_now ? rdp->now : next_completion(rdp);
}

rdp_activity_t rdp_activity(const rdp_t *rdp)
{
    if (rdp->hang.reason) {
        return RDP_HUNG;
    }
    if (rdp_next_change(rdp) != RDP_NEVER) {
        return RDP_WORKING;
    }
    return has_whole_command(&rdp->buffer) ? RDP_FROZEN : RDP_IDLE;
}

uint64_t rdp_idle_since(const rdp_t *rdp)
{
    uint64_t fetch_end = rdp->buffer.arriving ? rdp->buffer.arrival : rdp->last_arrival;
    return MAX(fetch_end, rdp->command_end);
}
