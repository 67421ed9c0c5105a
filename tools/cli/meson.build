cli_sources += files('cli.c', 'disasm.c', 'report.c', 'stop.c', 'timing.c', 'view.c')
cli_commands += ['disasm', 'timing']
subdir('input')
