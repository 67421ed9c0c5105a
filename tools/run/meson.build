cli_sources += files('command.c', 'emux_log.c', 'expect.c', 'runner.c', 'trace.c')
