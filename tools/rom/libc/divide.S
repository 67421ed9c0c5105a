/* The compiler's calls for 64-bit division. Debian's libgcc is built for a later CPU.
 * The operands come in a0:a1 and a2:a3, and the result leaves in v0:v1. */

        .set    gp=64

.macro join high, low
        dsll32  \high, \high, 0
        dsll32  \low, \low, 0
        dsrl32  \low, \low, 0
        or      \high, \low
.endm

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
