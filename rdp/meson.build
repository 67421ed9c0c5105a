library_sources += files('constants.c', 'cost.c', 'disasm.c', 'hangs.c', 'rdp.c', 'reach.c', 'registers.c', 'run.c', 'state.c', 'traffic.c')
