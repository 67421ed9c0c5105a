/* A renderer with memory of its own, and a 64x32 colour image to draw to. */
#pragma once

#include "rdp/render/pipeline/paths.h"

#define IMAGE 0x100000u
#define DEPTH 0x200000u
#define SOURCE 0x300000u
#define WIDTH 64

/* Other modes. */
#define TWO_CYCLE (1ull << 52)
#define COPY (2ull << 52)
#define FILL (3ull << 52)
#define PERSPECTIVE (1ull << 51)
#define LOD (1ull << 48)
#define PALETTE (1ull << 47)
#define BILINEAR (1ull << 45)
#define UNFILTERED (3ull << 42)
#define BLEND_BY_ALPHA 0x00500000ull
#define FORCE_BLEND 0x4000ull
#define IMAGE_READ 0x40ull
#define Z_UPDATE 0x20ull
#define Z_COMPARE 0x10ull
#define ANTIALIAS 0x8ull
#define Z_FROM_PRIMITIVE 0x4ull
#define ALPHA_COMPARE 0x1ull

/* The combiner's inputs. */
enum { COMBINED, TEXEL0, TEXEL1, PRIMITIVE, SHADE, ENVIRONMENT, ONE, NOISE };

extern render_t *render;
extern uint8_t *rdram, *hidden;

/* Fixtures. The image is 32-bit RGBA, and the scissor fits it. */
void open_canvas(void);
void close_canvas(void);

const render_work_t *command(rdp_opcode_t opcode, uint64_t operands);
/* Flips `bits` in modes that filter and do not dither. */
void set_modes(uint64_t bits);
/* Colour and alpha are (a - b) * c + d in both cycles. */
void set_combiner(uint64_t a, uint64_t b, uint64_t c, uint64_t d);
void show(uint64_t input);
void set_image(rdp_opcode_t opcode, uint64_t size, uint64_t width, uint32_t address);
/* `s_bits` are the clamp, mirror, mask and shift of S. */
void set_tile(uint64_t tile, uint64_t format, uint64_t size, uint64_t line, uint64_t tmem,
              uint64_t s_bits);
/* Edges in whole pixels or texels. */
uint64_t corners(uint64_t left, uint64_t top, uint64_t right, uint64_t bottom);
const render_work_t *rectangle(uint64_t left, uint64_t top, uint64_t right, uint64_t bottom);
/* One row of `pixels` at the top left; S in 32nds of a texel and its step in 1024ths. */
void texture_row(uint64_t pixels, int16_t s, int16_t step);

uint32_t pixel32(uint32_t x, uint32_t y);
uint32_t halfword(uint32_t address);
