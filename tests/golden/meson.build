suites += {'golden': {'sources': files('golden.c', 'rdp.c', 'rsp.c', '../rsp/rig.c', 's2dex.c')}}
