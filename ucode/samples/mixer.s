# A four-voice synthesiser, run as an audio task: two pulses, a triangle and noise, eight samples at
# a time. tools/shooter/mixer.c is its host side.
#
# The task's data_ptr leads to four rows of eight halfwords, with a lane for each voice:
#         phase    where its wave stands; written back at the end
#         step     added to the phase for each sample
#         volume   a fraction of 0x8000
#         duty     a pulse is high while its phase, signed, is below this
# SAMPLES signed 16-bit samples go to output_buff.

        .include "rsp.inc"

        .set SAMPLES, 512
        .set ROW, 16
        .set VOICES, 0x100                              # in DMEM
        .set OUTPUT, 0x200

        scalar cursor, 16
        scalar last, 17
        scalar voices, 18

        vector ramp, 1
        vector constants, 2
        vector high, 3
        vector start, 4
        vector step, 5
        vector volume, 6
        vector duty, 7
        vector stride, 8                                # of each voice, over eight samples
        vector phase_a, 9
        vector phase_b, 10
        vector phase_t, 11
        vector phase_n, 12
        vector pulse_a, 13
        vector pulse_b, 14
        vector triangle, 15
        vector noise, 16
        vector shifted, 17
        vector mix, 18
        vector unused, 19

        lane EIGHT, constants.e0
        lane HIGH, constants.e1
        lane LOW, constants.e2
        lane HALF, constants.e3
        lane HOLD, constants.e4
        lane SCRAMBLE_1, constants.e5
        lane SCRAMBLE_2, constants.e6
        lane RIGHT_7, constants.e7

        .data
ramp_values:
        .2byte 0, 1, 2, 3, 4, 5, 6, 7
constant_values:
        .2byte 8, 0x7FFF, -0x7FFF, 0x4000, 0xFFF0, 0x6487, 0x2C1B, 1 << (16 - 7)

        .text

# In: the task. Out: the samples and phases in RDRAM, and signal 2.
routine _start
        ori     voices, zero, VOICES
        or      a0, voices, zero
        lw      a1, TASK_DATA(zero)
        jal     read_rdram
        ori     a2, zero, 4 * ROW - 1

        lqv     ramp, ramp_values
        lqv     constants, constant_values
        lqv     start, 0*ROW, voices
        lqv     step, 1*ROW, voices
        lqv     volume, 2*ROW, voices
        lqv     duty, 3*ROW, voices
        vmudn   phase_a, ramp, step.e0
        vmudn   phase_b, ramp, step.e1
        vmudn   phase_t, ramp, step.e2
        vmudn   phase_n, ramp, step.e3
        vmudn   stride, step, EIGHT
        vxor    high, ramp, ramp
        vor     high, high, HIGH
        vaddc   phase_a, phase_a, start.e0              # vaddc wraps, where vadd would clamp
        vaddc   phase_b, phase_b, start.e1
        vaddc   phase_t, phase_t, start.e2
        vaddc   phase_n, phase_n, start.e3
        jal     synthesise
        nop

        ssv     phase_a.e0, 0, voices
        ssv     phase_b.e0, 2, voices
        ssv     phase_t.e0, 4, voices
        ssv     phase_n.e0, 6, voices
        jal     write_rdram
        ori     a2, zero, ROW - 1
        ori     a0, zero, OUTPUT
        lw      a1, TASK_OUTPUT(zero)
        jal     write_rdram
        ori     a2, zero, 2 * SAMPLES - 1

        ori     t0, zero, SP_SET_SIGNAL2
        mtc0    t0, SP_STATUS
        break
        nop
endroutine

# Fills OUTPUT. The noise is a hash of its phase, so it holds for 16 / step samples; the other
# voices' work stands between the hash's steps, to hide their latency.
# In: the four phases, stride, volume, duty. Out: the phases, advanced. Clobbers cursor, last.
routine synthesise
        ori     cursor, zero, OUTPUT
        ori     last, zero, OUTPUT + 2 * SAMPLES
1:      vand    noise, phase_n, HOLD
        vabs    triangle, phase_t, phase_t
        vlt     unused, phase_a, duty.e0                # this also clears the carries, for vsub
        vmrg    pulse_a, high, LOW
        vmudn   noise, noise, SCRAMBLE_1
        vsub    triangle, triangle, HALF
        vlt     unused, phase_b, duty.e1
        vmrg    pulse_b, high, LOW
        vmudl   shifted, noise, RIGHT_7
        vaddc   phase_a, phase_a, stride.e0
        vaddc   phase_b, phase_b, stride.e1
        vaddc   phase_t, phase_t, stride.e2
        vxor    noise, noise, shifted
        vaddc   phase_n, phase_n, stride.e3
        vmudn   noise, noise, SCRAMBLE_2
        vmulf   mix, pulse_a, volume.e0
        vmacf   mix, pulse_b, volume.e1
        vmacf   mix, triangle, volume.e2                # twice, since it has half the others' swing
        vmacf   mix, triangle, volume.e2
        addiu   cursor, cursor, ROW
        vmacf   mix, noise, volume.e3
        bne     cursor, last, 1b
        sqv     mix, -ROW, cursor
        jr      ra
        nop
endroutine

# Both move a2 + 1 bytes between DMEM a0 and RDRAM a1, and wait until they have landed. Clobber t0.
routine read_rdram
        mtc0    a0, SP_MEM_ADDR
        mtc0    a1, SP_DRAM_ADDR
        j       wait_for_dma
        mtc0    a2, SP_RD_LEN
endroutine

routine write_rdram
        mtc0    a0, SP_MEM_ADDR
        mtc0    a1, SP_DRAM_ADDR
        mtc0    a2, SP_WR_LEN
wait_for_dma:
        mfc0    t0, SP_DMA_BUSY
        bnez    t0, wait_for_dma
        nop
        jr      ra
        nop
endroutine
