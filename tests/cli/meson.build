suites += {
  'cli': {
    'sources': files('bench.c', 'commands.c', 'files.c', 'text.c'),
    'depends': sdl_dep.found() ? [view_exe] : [],
  },
}
