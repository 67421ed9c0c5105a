suites += {'cli': {'sources': files('bench.c', 'commands.c', 'text.c')}}
