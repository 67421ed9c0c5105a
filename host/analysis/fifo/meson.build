library_sources += files('buffers.c', 'rom.c', 'sweep.c', 'trial.c', 'verdict.c')
