cli_sources += files('cases.c', 'command.c', 'expect.c')
cli_commands += ['test']
