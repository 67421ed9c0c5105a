cli_sources += [files('command.c', 'measure.c', 'workloads.c'), transform_code]
cli_commands += ['bench']
