cli_sources += files('command.c', 'pair.c', 'report.c')
cli_commands += ['compare']
