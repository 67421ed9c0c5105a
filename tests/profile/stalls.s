# Routines whose cycles follow from the pipeline's rules. After "#=" stands every cycle that the
# line must be given, by cause, when _start has run.

        .include "rsp.inc"

        .text
routine _start
        lw      t0, 0(zero)             #= issued_alone 1
        addu    t1, t0, t0              #= issued_alone 1 load_wait 2
        lw      t2, 0(zero)             #= issued_alone 1
        nop                             #= issued_alone 1
        addu    t1, t2, t2              #= issued_alone 1 load_wait 1
endroutine

routine stores
        lw      t0, 0(zero)             #= issued_alone 1
        nop                             #= issued_alone 1
        sw      t1, 4(zero)             #= issued_alone 1 store_after_load 1
endroutine

routine vectors
        nop                             #= paired 1
        vadd    $v1, $v2, $v3           #=
        vadd    $v4, $v1, $v1           #= issued_alone 1 vector_wait 3
        vadd    $v5, $v2, $v3           #= paired 1
        sqv     $v4, 0, zero            #= vector_wait 3
        lw      t0, 0(zero)             #= paired 1
        vnop                            #=
        vnop                            #= paired 1
        addu    t1, t0, t0              #= load_wait 2
endroutine

routine conflict
        lqv     $v6, 0, zero            #= issued_alone 1
        vadd    $v6, $v2, $v3           #= issued_alone 1
        vnop                            #= paired 1
        li      t3, 5                   #=
        nop                             #= issued_alone 1
endroutine

routine loop
        addiu   t3, t3, -1              #= issued_alone 5 branch_bubble 4
        jal     leaf                    #= issued_alone 5
        nop                             #= issued_alone 5
        bnez    t3, loop                #= issued_alone 5 branch_bubble 5
        nop                             #= issued_alone 5
        break                           #= issued_alone 1
endroutine

routine leaf
        jr      ra                      #= issued_alone 5 branch_bubble 5
        nop                             #= issued_alone 5
endroutine

routine unused
        jr      ra                      # </script><script>document.title = "<b>&amp;</b>"</script>
        nop
endroutine
