cli_commands += ['advise']
cli_sources += files('command.c', 'output.c')
