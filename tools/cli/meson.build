cli_main = files('main.c')
cli_sources += files('cli.c', 'disasm.c', 'report.c', 'run.c', 'stop.c', 'timing.c', 'view.c')
cli_commands += ['run', 'disasm', 'timing']
subdir('input')
