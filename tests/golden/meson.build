suites += {'golden': {'sources': files('golden.c', 'rdp.c')}}
