if sdl_dep.found()
  view_library = static_library(
    'view',
    'canvas.c',
    'commands.c',
    'font.c',
    'picture.c',
    'recording.c',
    'screen.c',
    'snapshot.c',
    'timeline.c',
    'viewer.c',
    c_args: strict_args,
    dependencies: cli_dep,
  )
  view_dep = declare_dependency(link_with: view_library, dependencies: [cli_dep, math_dep])
  view_exe = executable(
    'rcpsim-view',
    'main.c',
    'window.c',
    c_args: strict_args,
    dependencies: [view_dep, sdl_dep],
    install: true,
  )
endif
