library_sources += files('catalogue.c', 'checker.c')
