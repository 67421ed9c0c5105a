# RSP support for GNU as: register names, the vector unit, overlays and assertions.
# Include it first. docs/microcode.md describes its use.

        .set noreorder
        .set noat
        .set nomacro

        .data
.Ldmem:
        .text

# ---- Scalar registers

# Names a scalar register: `scalar count, 8`. A name may be given again for another routine.
.macro scalar name, number
        .set \name, $\number
        .set .Lscalar.\name, \number
.endm

.macro _standard_scalar name, number
        scalar \name, \number
        .set .Lscalar.$\name, \number
        .set .Lscalar.$\number, \number
.endm

.macro _standard_scalars name, number, rest:vararg
        _standard_scalar \name, \number
        .ifnb \rest
        _standard_scalars \rest
        .endif
.endm

        _standard_scalars zero,0, at,1, v0,2, v1,3, a0,4, a1,5, a2,6, a3,7
        _standard_scalars t0,8, t1,9, t2,10, t3,11, t4,12, t5,13, t6,14, t7,15
        _standard_scalars s0,16, s1,17, s2,18, s3,19, s4,20, s5,21, s6,22, s7,23
        _standard_scalars t8,24, t9,25, k0,26, k1,27, gp,28, sp,29, fp,30, ra,31

# ---- Coprocessor 0, for mfc0 and mtc0, and the vector flags, for cfc2 and ctc2

        .set SP_MEM_ADDR, $0
        .set SP_DRAM_ADDR, $1
        .set SP_RD_LEN, $2
        .set SP_WR_LEN, $3
        .set SP_STATUS, $4
        .set SP_DMA_FULL, $5
        .set SP_DMA_BUSY, $6
        .set SP_SEMAPHORE, $7
        .set DPC_START, $8
        .set DPC_END, $9
        .set DPC_CURRENT, $10
        .set DPC_STATUS, $11
        .set DPC_CLOCK, $12
        .set DPC_BUFBUSY, $13
        .set DPC_PIPEBUSY, $14
        .set DPC_TMEM, $15

        .set VCO, $0
        .set VCC, $1
        .set VCE, $2

        .irp n, 0, 1, 2, 3, 4, 5, 6, 7
        .set SP_SIGNAL\n, 0x80 << \n                    # SP_STATUS as read
        .set SP_CLEAR_SIGNAL\n, 0x200 << (2 * \n)       # and as written
        .set SP_SET_SIGNAL\n, 0x400 << (2 * \n)
        .endr

        .set SP_STATUS_DMA_BUSY, 0x004

        .set DPC_XBUS, 0x001                            # DPC_STATUS as read
        .set DPC_FROZEN, 0x002
        .set DPC_PIPE_BUSY, 0x020
        .set DPC_DMA_BUSY, 0x100
        .set DPC_END_VALID, 0x200
        .set DPC_START_VALID, 0x400
        .set DPC_CLEAR_XBUS, 0x001                      # and as written
        .set DPC_SET_XBUS, 0x002

# ---- The OSTask, where the OS leaves it in DMEM

        .set TASK, 0xFC0
        .set TASK_TYPE, TASK + 0x00
        .set TASK_FLAGS, TASK + 0x04
        .set TASK_BOOT, TASK + 0x08
        .set TASK_BOOT_SIZE, TASK + 0x0C
        .set TASK_UCODE, TASK + 0x10
        .set TASK_UCODE_SIZE, TASK + 0x14
        .set TASK_UCODE_DATA, TASK + 0x18
        .set TASK_UCODE_DATA_SIZE, TASK + 0x1C
        .set TASK_STACK, TASK + 0x20
        .set TASK_STACK_SIZE, TASK + 0x24
        .set TASK_OUTPUT, TASK + 0x28
        .set TASK_OUTPUT_END, TASK + 0x2C
        .set TASK_DATA, TASK + 0x30
        .set TASK_DATA_SIZE, TASK + 0x34
        .set TASK_YIELD_DATA, TASK + 0x38
        .set TASK_YIELD_DATA_SIZE, TASK + 0x3C

        .set TASK_FLAG_YIELDED, 1
        .set TASK_FLAG_DP_WAIT, 2

        .set TASK_ENTRY, 0x1080                         # where the boot code puts the text
        .set TASK_TEXT_SIZE, 0xF80                      # and how much of it

# ---- Vector registers

# Every spelling of a register becomes a hidden symbol that holds its number, its element field
# for computations (bits 8-11) and its first byte for loads, stores and moves (bits 16-19).
.macro _vector_form form, number, element, byte
        .set .Lvector.\form, (\number) | ((\element) << 8) | ((\byte) << 16)
.endm

# Names a vector register: `vector pos, 5` gives pos, its lanes pos.e0 to pos.e7, the repeats
# pos.h0 to pos.h3 and pos.q0, pos.q1, and its bytes pos.b0 to pos.b15.
.macro vector name, number
        _vector_form \name, \number, 0, 0
        .irp i, 0, 1
        _vector_form \name\().q\i, \number, (2+\i), 0
        .endr
        .irp i, 0, 1, 2, 3
        _vector_form \name\().h\i, \number, (4+\i), 0
        .endr
        .irp i, 0, 1, 2, 3, 4, 5, 6, 7
        _vector_form \name\().e\i, \number, (8+\i), (2*\i)
        .endr
        .irp i, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
        _vector_form \name\().b\i, \number, 0, \i
        .endr
.endm

# Names one lane, or any other form: `lane ONE, constants.e1`.
.macro lane name, form
        _vector_operand .Lvector.\name, \form
.endm

.macro _vector_operand symbol, form
        .ifdef .Lvector.\form
        .set \symbol, .Lvector.\form
        .else
        .error "\form is not a vector register"
        .set \symbol, 0
        .endif
.endm

.macro _whole_vector symbol, form
        _vector_operand \symbol, \form
        .if \symbol > 31
        .error "\form: only the last operand may have an element"
        .endif
.endm

        .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
        vector $v\n, \n
        vector $v0\n, \n
        .endr
        .irp n, 10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
        vector $v\n, \n
        .endr

# ---- Vector computations: `vmudh vd, vs, vt.e2`

.macro _vector_encode function
        c2 (((.Lvt >> 8) & 15) << 21) | ((.Lvt & 31) << 16) | (.Lvs << 11) | (.Lvd << 6) | \function
.endm

.macro _computations name, function, rest:vararg
        .macro \name vd:req, vs:req, vt:req
        _whole_vector .Lvd, \vd
        _whole_vector .Lvs, \vs
        _vector_operand .Lvt, \vt
        _vector_encode \function
        .endm
        .ifnb \rest
        _computations \rest
        .endif
.endm

        _computations vmulf,0x00, vmulu,0x01, vrndp,0x02, vmulq,0x03
        _computations vmudl,0x04, vmudm,0x05, vmudn,0x06, vmudh,0x07
        _computations vmacf,0x08, vmacu,0x09, vrndn,0x0A, vmacq,0x0B
        _computations vmadl,0x0C, vmadm,0x0D, vmadn,0x0E, vmadh,0x0F
        _computations vadd,0x10, vsub,0x11, vabs,0x13, vaddc,0x14, vsubc,0x15
        _computations vlt,0x20, veq,0x21, vne,0x22, vge,0x23, vcl,0x24, vch,0x25, vcr,0x26, vmrg,0x27
        _computations vand,0x28, vnand,0x29, vor,0x2A, vnor,0x2B, vxor,0x2C, vnxor,0x2D

# One lane at a time: `vrcp vd.e1, vt.e5`.
.macro _lane_operations name, function, rest:vararg
        .macro \name vd:req, vt:req
        _vector_operand .Lvd, \vd
        _vector_operand .Lvt, \vt
        .set .Lvs, (.Lvd >> 8) & 15
        .set .Lvd, .Lvd & 31
        _vector_encode \function
        .endm
        .ifnb \rest
        _lane_operations \rest
        .endif
.endm

        _lane_operations vrcp,0x30, vrcpl,0x31, vrcph,0x32, vmov,0x33
        _lane_operations vrsq,0x34, vrsql,0x35, vrsqh,0x36

        .set ACC_HIGH, 8
        .set ACC_MID, 9
        .set ACC_LOW, 10

# Reads a slice of the accumulator: `vsar vd, ACC_HIGH`.
.macro vsar vd:req, slice:req
        _whole_vector .Lvd, \vd
        c2 (\slice << 21) | (.Lvd << 6) | 0x1D
.endm

.macro vnop
        c2 0x37
.endm

# ---- Vector loads and stores
#
# `ldv vt.e4, 8, base` takes an offset in bytes, and `lqv vt, label` a label in .data. Either must be
# a multiple of the size and within 64 such steps of 0.

.macro _vector_access opcode, kind, size, vt, offset, base
        _vector_operand .Lvt, \vt
        .ifb \base
        # A label's place is known only at the end, when a division is the one way left to object.
        .set .Lplace\@, ((((\offset) - .Ldmem) + 0x800) & 0xFFF) - 0x800
        .set .Lmisaligned_or_too_far\@, 0 / (((.Lplace\@ + 64 * \size) & ~(127 * \size)) == 0)
        .set .Lfield\@, .Lmisaligned_or_too_far\@ | (\kind << 11) | ((.Lvt >> 16) << 7) | ((.Lplace\@ / \size) & 0x7F)
        _vector_instruction \opcode, "%lo(.Lfield\@)($0)"
        .else
        .if ((\offset) + 64 * \size) & ~(127 * \size)
        .error "the offset must be a multiple of \size, from -64 to 63 times that"
        .endif
        .set .Lfield, (\kind << 11) | ((.Lvt >> 16) << 7) | (((\offset) / \size) & 0x7F)
        _vector_instruction \opcode, ".Lfield(\base)"
        .endif
.endm

.macro _vector_instruction opcode, address
        .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
        .if (.Lvt & 31) == \n
        \opcode $\n, \address
        .endif
        .endr
.endm

.macro _accesses letter, kind, size, rest:vararg
        .macro l\letter\()v vt:req, offset:req, base
        _vector_access lwc2, \kind, \size, \vt, "\offset", \base
        .endm
        .macro s\letter\()v vt:req, offset:req, base
        _vector_access swc2, \kind, \size, \vt, "\offset", \base
        .endm
        .ifnb \rest
        _accesses \rest
        .endif
.endm

        _accesses b,0,1, s,1,2, l,2,4, d,3,8, q,4,16, r,5,16
        _accesses p,6,8, u,7,8, h,8,16, f,9,16, w,10,16, t,11,16

# ---- Moves between the units: `mtc2 t0, pos.e2`

.macro _vector_move opcode, rt, vs
        _vector_operand .Lvs, \vs
        .loc_mark_labels 1                              # a plain .word would get no line entry
.Lmove\@:
        .loc_mark_labels 0
        .word \opcode | (.Lscalar.\rt << 16) | ((.Lvs & 31) << 11) | ((.Lvs >> 16) << 7)
.endm

.macro mfc2 rt:req, vs:req
        _vector_move 0x48000000, \rt, \vs
.endm

.macro mtc2 rt:req, vs:req
        _vector_move 0x48800000, \rt, \vs
.endm

# ---- Routines and overlays

# Brackets a routine, so that profiles and debuggers know its name and extent.
.macro routine name
        .globl \name
        .type \name, @function
\name:
        .macro endroutine
        .size \name, . - \name
        .purgem endroutine
        .endm
.endm

# Continues overlay 1 to 4, or with 0 the resident code. The link script puts overlays 1 to 3 at the
# IMEM address overlay_start and overlay 4 at 0, over the boot code. It defines overlayN_offset (in
# the text image) and overlayN_size. Only jumps, not branches, reach from one part to another.
.macro overlay number
        .set .Loverlay, \number
        .text
        .irp n, 1, 2, 3, 4
        .if .Loverlay == \n
        .section .overlay\n, "ax", @progbits
        .endif
        .endr
.endm

        overlay 0

# ---- Assertions

        .set ASSERT_PC, 0xFA8                           # DMEM: IMEM offset of the failed check
        .set ASSERT_CODE, 0xFAC                         # DMEM: ASSERT_MARK << 16 | code
        .set ASSERT_MARK, 0x4153

# A check passes its place and its code in at. The place takes bits 2-11; a code under 64 fits around
# it, and a larger one takes bits 16-31.
.macro _assert_branch code, branch, operands:vararg
        .ifdef DEBUG
        .if \code >= 64
        lui     $1, \code
        .endif
.Lassert\@:
        .if .Loverlay == 0
        \branch \operands, assertion_failed
        .endif
        .irp n, 1, 2, 3, 4                              # the link script brings it within reach
        .if .Loverlay == \n
        \branch \operands, assertion_failed_from\n
        .endif
        .endr
        .if \code >= 64
        ori     $1, $1, %lo(.Lassert\@)
        .else
        ori     $1, $0, %lo(.Lassert\@ - 0x1000 + ((\code) >> 2 << 12) + ((\code) & 3))
        .endif
        .endif
.endm

# Stops with a 16-bit code unless `a` is eq or ne to `b`, or is ltz, lez, gtz or gez:
#         assert 7, count, gtz
#         assert 8, kind, ne, zero
# It assembles to nothing unless DEBUG is defined. Clobbers at. Not for a delay slot.
.macro assert code:req, a:req, test:req, b
        .ifc \test, eq
        _assert_branch \code, bne, \a, \b
        .exitm
        .endif
        .ifc \test, ne
        _assert_branch \code, beq, \a, \b
        .exitm
        .endif
        .ifc \test, ltz
        _assert_branch \code, bgez, \a
        .exitm
        .endif
        .ifc \test, lez
        _assert_branch \code, bgtz, \a
        .exitm
        .endif
        .ifc \test, gtz
        _assert_branch \code, blez, \a
        .exitm
        .endif
        .ifc \test, gez
        _assert_branch \code, bltz, \a
        .exitm
        .endif
        .error "\test is not one of eq, ne, ltz, lez, gtz and gez"
.endm

# Where failed assertions end up: place it once, in resident code. It records the check and its
# code, sets signals 7 and 2 and breaks. Every register but at and k0 keeps its value.
.macro assertion_handler
        .ifdef DEBUG
routine assertion_failed
        andi    $26, $1, 0xFFC
        sw      $26, ASSERT_PC($0)
        srl     $26, $1, 16
        bnez    $26, 1f
        sh      $26, ASSERT_CODE + 2($0)
        srl     $26, $1, 12
        sll     $26, $26, 2
        andi    $1, $1, 3
        or      $26, $26, $1
        sh      $26, ASSERT_CODE + 2($0)
1:      ori     $1, $0, ASSERT_MARK
        sh      $1, ASSERT_CODE($0)
        lui     $1, SP_SET_SIGNAL7 >> 16
        ori     $1, $1, SP_SET_SIGNAL2
        mtc0    $1, SP_STATUS
        break
endroutine
        .endif
.endm
