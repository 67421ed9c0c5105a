# The 32-bit arithmetic that the scalar unit lacks.

# In: t0, t1, both signed. Out: t0, bits 0-31 of their product; t1, bits 16-47.
# Clobbers the vectors that it names.
routine multiply
        vector lowest, 20
        vector a_int, 21
        vector a_frac, 22
        vector b_int, 23
        vector b_frac, 24
                                                        mtc2    t0, a_frac.e0
                                                        mtc2    t1, b_frac.e0
                                                        srl     t0, t0, 16
                                                        srl     t1, t1, 16
                                                        mtc2    t0, a_int.e0
        vmudn   lowest, a_frac, b_frac
                                                        mtc2    t1, b_int.e0
        vmudl   discard, a_frac, b_frac
        vmadm   discard, a_int, b_frac
        vmadn   discard, a_frac, b_int
        vmadh   discard, a_int, b_int
        vsar    a_int, ACC_MID
        vsar    a_frac, ACC_LOW
                                                        ssv     lowest.e0, PRODUCT + 4, zero
                                                        ssv     a_int.e0, PRODUCT, zero
                                                        ssv     a_frac.e0, PRODUCT + 2, zero
                                                        lw      t0, PRODUCT + 2(zero)
                                                        jr      ra
                                                        lw      t1, PRODUCT(zero)
endroutine

# Takes time in proportion to the quotient's bits.
# In: t0, signed; t1, not negative. Out: t0, the remainder, never negative; t2, the quotient, rounded
# down. Clobbers t3, at.
routine divide
        scalar remainder, 8
        scalar divisor, 9
        scalar quotient, 10
        scalar shifted, 11
        sltu    at, remainder, divisor
        bnez    at, 4f
        li      quotient, 0

        # Find a multiple of the divisor, by a power of two, that is larger than the dividend.
        beqz    divisor, 4f
        sra     at, remainder, 31
        xor     quotient, remainder, at
        move    shifted, divisor
1:      sltu    at, quotient, shifted
        xori    at, at, 1
        bnez    at, 1b
        sllv    shifted, shifted, at
        sra     quotient, remainder, 31         # a negative dividend borrows that multiple
        and     at, shifted, quotient
        beq     shifted, divisor, 4f
        addu    remainder, remainder, at

2:      srl     shifted, shifted, 1
        sltu    at, remainder, shifted
        bnez    at, 3f
        sll     quotient, quotient, 1
        subu    remainder, remainder, shifted
        addiu   quotient, quotient, 1
3:      bne     shifted, divisor, 2b
        nop
4:      jr      ra
        nop
endroutine
