library_sources += files('groups.c')
