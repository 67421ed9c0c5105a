# The game itself, which the ROM shares.
shooter_sources = gauge_sources + files(
  'art_font.c',
  'draw_field.c',
  'draw_overlay.c',
  'game.c',
  'mixer_settings.c',
  'sound.c',
)

shooter_dep = declare_dependency(
  link_with: static_library(
    'shooter',
    shooter_sources,
    'art.c',
    'art_space.c',
    'art_sprites.c',
    'autopilot.c',
    'machine.c',
    'mixer.c',
    c_args: strict_args,
    include_directories: tools_include,
    dependencies: [rcpsim_dep, sample_ucode_deps['mixer']],
  ),
)

shooter_exe = executable(
  'rcpsim-shooter',
  ['headless.c', 'main.c'] + (sdl_dep.found() ? ['window.c', player_sources] : []),
  c_args: strict_args + (sdl_dep.found() ? ['-DSHOOTER_HAS_WINDOW'] : []),
  dependencies: [shooter_dep, cli_dep, sdl_dep],
  install: true,
)

benchmark('shooter', shooter_exe, args: ['--headless', '10000'], timeout: 600, verbose: true)

if not rom_cc.found()
  subdir_done()
endif

baked_art = custom_target(
  output: 'baked_art.c',
  command: executable(
    'bake',
    'bake.c',
    c_args: strict_args,
    include_directories: tools_include,
    dependencies: [shooter_dep, rcpsim_dep],
  ),
  capture: true,
)
shooter_rom = custom_target(
  input: [
    rom_objects.process(
      'roms/main.c',
      'roms/speaker.c',
      shooter_sources,
      gbi_portable_sources,
      baked_art,
      extra_args: '-DF3DEX_GBI_2',
    ),
    ucode_objects['s2dex2'],
    ucode_objects['s2dex2-debug'],
    custom_target(input: sample_ucode_elfs['mixer'], output: 'mixer.o', command: rom_ucode),
  ],
  output: ['shooter.z64', 'shooter.elf'],
  command: rom_link,
)
shipped_roms += shooter_rom
