# Division, which neither unit has.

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

        subu    shifted, remainder, divisor     # as where a background wraps
        sltu    at, shifted, divisor
        beqz    at, 5f
        li      quotient, 1
        jr      ra
        move    remainder, shifted

        # Find a multiple of the divisor, by a power of two, that is larger than the dividend.
5:      beqz    divisor, 4f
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
