library_sources += files('error.c', 'file.c', 'png.c')
