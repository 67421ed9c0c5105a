suites += {'machine': {'sources': files('console.c', 'file.c', 'timing.c', 'whole_frame.c')}}
