library_sources += files('error.c', 'file.c', 'os.c', 'png.c', 'tasks.c')
