cli_sources += files('command.c', 'report.c')
cli_commands += ['optimize']
