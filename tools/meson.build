sdl_dep = dependency('sdl2', required: get_option('sdl'))

cli_main = files('main.c')
cli_sources = []
cli_commands = ['run'] # each NAME is a `const cli_command_t cli_NAME_command` in cli_sources

foreach folder : [
  'rom',
  'cli',
  'run',
  'profile',
  'advise',
  'fifo',
  'check',
  'unit',
  'gdb',
  'disasm',
  'compare',
  'optimize',
  'calibrate',
  'bench',
]
  subdir(folder)
endforeach

cli_commands += ['view', 'play']

cli_dep = declare_dependency(
  link_with: static_library(
    'cli',
    cli_sources,
    c_args: strict_args,
    include_directories: tools_include,
    dependencies: [rcpsim_dep, sample_ucode_deps['transform']],
  ),
  include_directories: tools_include,
  dependencies: rcpsim_dep,
)

cli_main_args = ['-DCLI_COMMANDS=CLI_COMMAND(' + ') CLI_COMMAND('.join(cli_commands) + ')']

# Programs of their own, so that the command line never pays for loading SDL.
foreach folder : ['view', 'player', 'play', 'shooter', 'example', 'plugin']
  subdir(folder)
endforeach

if rom_cc.found()
  shipped_files = []
  foreach rom : shipped_roms
    shipped_files += rom.to_list()
  endforeach
  run_target(
    'roms',
    command: ['install', '-D', '-m', '644', '-t', meson.project_build_root() / 'roms', shipped_files],
  )
endif
