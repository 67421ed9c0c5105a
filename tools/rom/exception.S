/* Saves a rom_context_t on the stack, calls rom_dispatch with it, and goes on from what it holds. */

#define ARGUMENTS 32 /* room for the callee's */
#define GPR(n) (ARGUMENTS + 8 * (n))
#define HI GPR(32)
#define LO GPR(33)
#define FPR(n) (GPR(34) + 4 * (n))
#define FCSR FPR(20)
#define PC (FCSR + 4)
#define CAUSE (FCSR + 8)
#define BAD_ADDRESS (FCSR + 12)
#define FRAME (FCSR + 16)

/* Moves every register but zero, k0, k1 and sp, and the FPU's that a call may change. */
.macro each_register integer, float
        .irp    n, 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,28,30,31
        \integer $\n, GPR(\n)($sp)
        .endr
        .irp    n, 0,2,4,6,8,10,12,14,16,18
        \float  $f\n, FPR(\n)($sp)
        .endr
.endm

        .set    noat
        .set    gp=64
        .text

/* Two instructions, which are copied to each vector. */
        .globl  rom_vector
rom_vector:
        j       rom_exception

        .type   rom_exception, @function
rom_exception:
        sd      $sp, GPR(29) - FRAME($sp)
        addiu   $sp, -FRAME
        each_register sd, sdc1
        mfhi    $t0
        mflo    $t1
        sd      $t0, HI($sp)
        sd      $t1, LO($sp)
        cfc1    $t0, $31
        mfc0    $t1, $14
        mfc0    $t2, $13
        mfc0    $t3, $8
        sw      $t0, FCSR($sp)
        sw      $t1, PC($sp)
        sw      $t2, CAUSE($sp)
        sw      $t3, BAD_ADDRESS($sp)

        addiu   $a0, $sp, ARGUMENTS
        jal     rom_dispatch

        lw      $t0, FCSR($sp)
        lw      $t1, PC($sp)
        ld      $t2, HI($sp)
        ld      $t3, LO($sp)
        ctc1    $t0, $31
        mtc0    $t1, $14
        mthi    $t2
        mtlo    $t3
        each_register ld, ldc1
        ld      $sp, GPR(29)($sp)
        eret
        .size   rom_exception, . - rom_exception
