shooter_tests = files('machine.c', 'program.c', 'rules.c')
if sdl_dep.found()
  shooter_tests += files('window.c')
endif
if rom_cc.found()
  shooter_tests += files('rom.c')
endif

suites += {
  'shooter': {
    'sources': shooter_tests,
    'dependencies': [shooter_dep],
    'depends': [shooter_exe] + (rom_cc.found() ? [shooter_rom] : []),
  },
}
