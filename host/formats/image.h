/* Whole memories: RDRAM dumps, emulators' save states and programs. */
#pragma once

#include "host/formats/memory.h"
#include "host/formats/names.h"

typedef enum { ORDER_UNKNOWN, ORDER_BIG, ORDER_SWAPPED } byte_order_t;

bool state_recognise(const file_t *file);
rcpsim_result_t state_read(const file_t *file, memory_t *memory, rcpsim_error_t *error);

/* A dump has no mark but its size, so try it last. */
bool dump_recognise(const file_t *file);
rcpsim_result_t dump_read(const file_t *file, byte_order_t order, memory_t *memory,
                          rcpsim_error_t *error);

/* Whether an ELF file has sections in the CPU's view of RDRAM. */
bool program_recognise(const file_t *file);
/* Loads those sections, and adds their symbols by physical address. */
rcpsim_result_t program_read(const file_t *file, memory_t *memory, names_t *symbols,
                             rcpsim_error_t *error);

/* Copies whole words from an emulator's order to the console's, or back. */
void swap_words(uint8_t *to, const uint8_t *from, size_t size);
uint32_t load_le32(const uint8_t *bytes);
