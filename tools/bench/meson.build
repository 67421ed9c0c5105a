cli_sources += files('command.c', 'measure.c', 'workloads.c')
cli_commands += ['bench']
