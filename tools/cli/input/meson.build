cli_sources += files('flags.c', 'open.c', 'outputs.c')
