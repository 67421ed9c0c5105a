library_sources += files('assertion.c', 'dump.c')
