/* The event stream, which every analysis observes. Observing changes no byte and no cycle.
 *
 * Each unit's events come in order of time. DMA and the RDP catch up with the RSP only when it
 * could notice, so their events can arrive after RSP events of later cycles, but always before the
 * RSP's next access to their registers. With an observer of INSTRUCTION events they catch up before
 * every instruction. */
#pragma once

#include <rcpsim/console.h>

typedef void rcpsim_observer_t(void *user, rcpsim_console_t *console, const rcpsim_event_t *event);

/* Sends `observer` the kinds of event in the mask `kinds`, after earlier observers. Calling it
 * again with the same observer and user changes the mask; 0 detaches. An observer may read the
 * console, set watches and pause, but nothing else. Fails past 16 observers. */
RCPSIM_API rcpsim_result_t rcpsim_console_observe(rcpsim_console_t *console,
                                                  rcpsim_event_mask_t kinds,
                                                  rcpsim_observer_t *observer, void *user,
                                                  rcpsim_error_t *error);

/* Lets an attached observer be spared the INSTRUCTION events that `filter` does not pick, until it
 * detaches or gives NULL. It still gets them while another observer wants them. Otherwise waiting
 * loops are skipped, the RDP does not catch up for each event, a pause takes effect a few
 * instructions later, and only the event tells the PC. Call it between runs. */
RCPSIM_API void rcpsim_console_filter(rcpsim_console_t *console, rcpsim_observer_t *observer,
                                      void *user, rcpsim_filter_t *filter);

/* Adds or removes one watch on IMEM offset `pc`, whichever overlay is there. */
RCPSIM_API void rcpsim_console_watch(rcpsim_console_t *console, uint32_t pc, bool watched);

/* Ends the run as RCPSIM_PAUSED. At an INSTRUCTION or WATCH event the RSP stops before that
 * instruction, and the event is not sent again when the run goes on. At RDP_COMMAND_END the RDP
 * stops before its next command if the RSP has halted; a running RSP may be ahead, and the RDP
 * first catches up with it. Otherwise the run stops soon after. */
RCPSIM_API void rcpsim_console_pause(rcpsim_console_t *console);

/* Sends an event to the observers of its kind, for analyses that derive one from others. */
RCPSIM_API void rcpsim_console_publish(rcpsim_console_t *console, const rcpsim_event_t *event);
