cli_sources += files('cli.c', 'disasm.c', 'files.c', 'progress.c', 'report.c', 'stop.c', 'timing.c', 'windows.c')
cli_commands += ['disasm', 'timing']
subdir('input')
