cli_sources += files('bus.c', 'cli.c', 'files.c', 'frames.c', 'progress.c', 'report.c', 'stop.c', 'timing.c', 'windows.c')
cli_commands += ['timing']
subdir('input')
