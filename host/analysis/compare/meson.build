library_sources += files('compare.c', 'outputs.c', 'trace.c')
