cli_sources += files('command.c', 'notes.c', 'schedule.c')
cli_commands += ['disasm']
