suites += {'machine': {'sources': files('console.c', 'file.c', 'snapshots.c', 'timing.c', 'whole_frame.c')}}
