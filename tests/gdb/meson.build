suites += {'gdb': {'sources': check_test_helpers + files('aliases.c', 'gdb.c', 'protocol.c', 'replay.c')}}
