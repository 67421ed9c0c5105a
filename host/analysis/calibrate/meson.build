library_sources += files('figures.c', 'fit.c')
