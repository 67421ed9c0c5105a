/* Arithmetic that the compiler calls for. Debian's libgcc is built for a later CPU. */

        .set    gp=64

.macro join high, low
        dsll32  \high, \high, 0
        dsll32  \low, \low, 0
        dsrl32  \low, \low, 0
        or      \high, \low
.endm

/* The operands come in a0:a1 and a2:a3, and the result leaves in v0:v1. */
.macro division name, divide, fetch
        .section .text.\name, "ax"
        .type   \name, @function
        .globl  \name
\name:
        join    $a0, $a1
        join    $a2, $a3
        \divide $zero, $a0, $a2
        \fetch  $v0
        sll     $v1, $v0, 0
        dsra32  $v0, $v0, 0
        jr      $ra
        .size   \name, . - \name
.endm

        division __divdi3, ddiv, mflo
        division __moddi3, ddiv, mfhi
        division __udivdi3, ddivu, mflo
        division __umoddi3, ddivu, mfhi

/* The leading zeros of a0. */
        .section .text.__clzsi2, "ax"
        .type   __clzsi2, @function
        .globl  __clzsi2
__clzsi2:
        li      $v0, 33
1:      move    $v1, $a0
        addiu   $v0, -1
        srl     $a0, 1
        bnez    $v1, 1b
        jr      $ra
        .size   __clzsi2, . - __clzsi2
