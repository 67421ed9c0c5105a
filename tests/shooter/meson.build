suites += {
  'shooter': {
    'sources': files('machine.c', 'program.c', 'rules.c') + (sdl_dep.found() ? files('window.c') : []),
    'dependencies': [shooter_dep],
    'depends': [shooter_exe],
  },
}
