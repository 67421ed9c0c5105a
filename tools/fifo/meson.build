cli_sources += files('command.c', 'json.c', 'table.c', 'verdict.c')
cli_commands += ['fifo']
