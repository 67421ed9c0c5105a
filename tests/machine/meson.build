suites += {'machine': {'sources': files('bus.c', 'console.c', 'file.c', 'snapshots.c', 'tasks.c', 'timing.c', 'whole_frame.c')}}
