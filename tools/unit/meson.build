cli_sources += files('cases.c', 'command.c')
cli_commands += ['test']
