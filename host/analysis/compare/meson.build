library_sources += files('compare.c', 'outputs.c', 'replace.c', 'trace.c')
