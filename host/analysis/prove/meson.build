library_sources += files('flow.c', 'prove.c', 'symbolic.c', 'terms.c')
