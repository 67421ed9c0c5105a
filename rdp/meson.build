library_sources += files('constants.c', 'cost.c', 'disasm.c', 'rdp.c', 'registers.c', 'run.c')
