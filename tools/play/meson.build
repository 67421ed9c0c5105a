if sdl_dep.found()
  play_exe = executable(
    'rcpsim-play',
    'controls.c',
    'main.c',
    'panel.c',
    gauge_sources,
    player_sources,
    c_args: strict_args,
    dependencies: [view_dep, sdl_dep],
    install: true,
  )
endif
