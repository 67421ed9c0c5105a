if sdl_dep.found()
  suites += {
    'view': {
      'sources': files('scene.c', 'viewer.c', 'window.c'),
      'dependencies': [view_dep],
      'depends': [view_exe],
    },
  }
endif
