shooter_dep = declare_dependency(
  link_with: static_library(
    'shooter',
    'art.c',
    'art_font.c',
    'art_space.c',
    'art_sprites.c',
    'autopilot.c',
    'draw_field.c',
    'draw_overlay.c',
    'game.c',
    'machine.c',
    'mixer.c',
    'sound.c',
    c_args: strict_args,
    include_directories: tools_include,
    dependencies: [rcpsim_dep, sample_ucode_deps['mixer']],
  ),
)

shooter_exe = executable(
  'rcpsim-shooter',
  ['headless.c', 'main.c'] + (sdl_dep.found() ? ['window.c'] : []),
  c_args: strict_args + (sdl_dep.found() ? ['-DSHOOTER_HAS_WINDOW'] : []),
  dependencies: [shooter_dep, cli_dep, sdl_dep],
  install: true,
)

benchmark('shooter', shooter_exe, args: ['--headless', '10000'], timeout: 600, verbose: true)
