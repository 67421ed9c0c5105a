library_sources += files('sweep.c', 'trial.c', 'verdict.c')
