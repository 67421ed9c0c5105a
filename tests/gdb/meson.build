suites += {'gdb': {'sources': check_test_helpers + files('gdb.c', 'protocol.c', 'replay.c')}}
