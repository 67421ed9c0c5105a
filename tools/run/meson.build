cli_sources += files('command.c', 'emux_log.c', 'runner.c', 'trace.c')
