#include "rsp/jit/x86.h"

#include <Zydis/Encoder.h>

#include <assert.h>
#include <string.h>

/* Stands in for any 32-bit displacement. */
enum { FAR = 0x12345678 };

static ZydisRegister zydis_register(uint32_t size, uint32_t number)
{
    switch (size) {
    case 1: return number < RSP ? ZYDIS_REGISTER_AL + number : ZYDIS_REGISTER_SPL + number - RSP;
    case 2: return ZYDIS_REGISTER_AX + number;
    case 4: return ZYDIS_REGISTER_EAX + number;
    case 8: return ZYDIS_REGISTER_RAX + number;
    default: return ZYDIS_REGISTER_XMM0 + number;
    }
}

static void describe_operand(const x86_operand_t *operand, ZydisEncoderOperand *described)
{
    if (operand->kind == X86_REGISTER) {
        described->type = ZYDIS_OPERAND_TYPE_REGISTER;
        described->reg.value = zydis_register(operand->size, operand->base);
    } else if (operand->kind == X86_IMMEDIATE) {
        described->type = ZYDIS_OPERAND_TYPE_IMMEDIATE;
        described->imm.s = operand->value;
    } else {
        described->type = ZYDIS_OPERAND_TYPE_MEMORY;
        described->mem.base = zydis_register(8, operand->base);
        described->mem.displacement = operand->value;
        described->mem.size = operand->size;
        if (operand->index) {
            described->mem.index = zydis_register(8, operand->index % 32 - 1);
            described->mem.scale = 1 << operand->index / 32;
        }
    }
}

static void encode(x86_encoding_t *encoding)
{
    ZydisEncoderRequest request = {.machine_mode = ZYDIS_MACHINE_MODE_LONG_64,
                                   .mnemonic = encoding->mnemonic};
    for (uint32_t i = 0; i < X86_OPERANDS_MAX && encoding->operands[i].kind != X86_NONE; i++) {
        describe_operand(&encoding->operands[i], &request.operands[request.operand_count++]);
    }
    request.operands[3].reg.is4 = encoding->mnemonic == ZYDIS_MNEMONIC_VPBLENDVB;
    ZyanUSize length = sizeof encoding->bytes;
    ZyanStatus status = ZydisEncoderEncodeInstruction(&request, encoding->bytes, &length);
    assert(ZYAN_SUCCESS(status));
    encoding->length = ZYAN_SUCCESS(status) ? length : 0;
}

static const x86_encoding_t *encoding_of(x86_writer_t *writer, ZydisMnemonic mnemonic,
                                         const x86_operand_t operands[X86_OPERANDS_MAX])
{
    uint64_t words[X86_OPERANDS_MAX], hash = mnemonic;
    memcpy(words, operands, sizeof words);
    for (uint32_t i = 0; i < X86_OPERANDS_MAX; i++) {
        hash = (hash ^ hash >> 29 ^ words[i]) * 0x9E3779B97F4A7C15u;
    }
    x86_encoding_t *encoding = &writer->remembered[(hash >> 40) % X86_REMEMBERED_ENCODINGS];
    if (encoding->mnemonic != mnemonic || memcmp(encoding->operands, words, sizeof words) != 0) {
        encoding->mnemonic = mnemonic;
        memcpy(encoding->operands, words, sizeof words);
        encode(encoding);
    }
    return encoding;
}

void x86_emit(x86_writer_t *writer, ZydisMnemonic mnemonic,
              const x86_operand_t operands[X86_OPERANDS_MAX])
{
    const x86_encoding_t *encoding = encoding_of(writer, mnemonic, operands);
    writer->failed |= !encoding->length || writer->capacity - writer->size < sizeof encoding->bytes;
    if (!writer->failed) {
        memcpy(writer->bytes + writer->size, encoding->bytes, sizeof encoding->bytes);
        writer->size += encoding->length;
    }
}

/* A jump's displacement is its last four bytes, and counts from its end. */
static void aim(x86_writer_t *writer, uint32_t jump, const uint8_t *target)
{
    int32_t displacement = target - (writer->address + jump);
    if (!writer->failed) {
        memcpy(writer->bytes + jump - sizeof displacement, &displacement, sizeof displacement);
    }
}

uint32_t x86_jump_ahead(x86_writer_t *writer, ZydisMnemonic mnemonic)
{
    EMIT_AS(writer, mnemonic, imm(FAR));
    return writer->size;
}

void x86_jump(x86_writer_t *writer, ZydisMnemonic mnemonic, const void *target)
{
    aim(writer, x86_jump_ahead(writer, mnemonic), target);
}

void x86_land(x86_writer_t *writer, uint32_t jump)
{
    aim(writer, jump, x86_here(writer));
}
