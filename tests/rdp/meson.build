suites += {'rdp': {'sources': files('bench.c', 'cost.c', 'disasm.c', 'interface.c', 'properties.c')}}
