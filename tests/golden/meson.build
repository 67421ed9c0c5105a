suites += {'golden': {'sources': files('golden.c', 'rdp.c', 's2dex.c')}}
