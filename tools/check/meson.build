cli_sources += files('check.c', 'findings.c')
cli_commands += ['check']
