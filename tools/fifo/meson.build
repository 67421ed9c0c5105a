cli_sources += files('command.c', 'json.c', 'table.c', 'verdict.c')
