# Fails the assertion that the task's data_size selects.

        .set DEBUG, 1
        .include "rsp.inc"

routine _start
        lw      t0, TASK_DATA_SIZE(zero)
        li      t1, 1
        assert  1, t0, gez
        assert  63, t0, ne, t1
        addiu   t0, t0, -2
        assert  64, t0, ne, zero
        assert  0xBEEF, t0, ltz
        break
endroutine
        assertion_handler
