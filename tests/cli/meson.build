suites += {'cli': {'sources': files('commands.c', 'text.c')}}
