cli_sources += files('check.c', 'emux_log.c', 'findings.c', 'runner.c', 'trace.c')
cli_commands += ['check']
