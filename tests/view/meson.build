if sdl_dep.found()
  suites += {
    'view': {
      'sources': files('scene.c', 'viewer.c', 'window.c'),
      'dependencies': [view_dep],
      'depends': [view_exe] + (rom_cc.found() ? [paces_rom] : []),
      'c_args': rom_cc.found() ? ['-DPACES_ROM="' + paces_rom[0].full_path() + '"'] : [],
    },
  }
endif
