suites += {
  'shooter': {
    'sources': files('machine.c', 'program.c', 'rules.c'),
    'dependencies': [shooter_dep],
    'depends': [shooter_exe],
  },
}

xvfb_run = find_program('xvfb-run', required: get_option('tests').enabled() and sdl_dep.found())
if sdl_dep.found() and xvfb_run.found()
  test(
    'shooter-window',
    xvfb_run,
    args: ['--auto-servernum', '--server-args=-screen 0 1024x768x24', files('window'), shooter_exe, rcpsim_exe],
    suite: 'shooter',
    timeout: 600,
    is_parallel: false,
  )
endif
