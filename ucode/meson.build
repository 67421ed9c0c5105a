# The assembler and linker as command lists, for every folder that builds microcode.
ucode_include_dir = meson.current_source_dir() / 'include'
rsp_script = files('include/task.ld')
rsp_includes = files('include/rsp.inc')
rsp_as = [
  find_program('mips-linux-gnu-as'),
  '-march=mips1',
  '-mabi=32',
  '-EB',
  '--fatal-warnings',
  '--no-pad-sections',
  '--gdwarf-5',
  '-I' + ucode_include_dir,
  # Line tables name each file from the project's root, wherever that and the build are. The later
  # of two matching maps wins.
  '--debug-prefix-map=' + meson.project_source_root() + '/=',
  '--debug-prefix-map=' + meson.global_build_root() + '=.',
]
rsp_linker = [find_program('mips-linux-gnu-ld'), '-EB', '--nmagic']
rsp_ld = rsp_linker + ['-T', rsp_script]
rsp_ld_bare = rsp_linker + ['--defsym=text_start=0', '-T', rsp_script]

ucode_sources = files(
  'boot.s',
  'include/rsp.inc',
  's2dex/assertions.inc',
  's2dex/background.s',
  's2dex/checks.s',
  's2dex/constants.inc',
  's2dex/dispatch.inc',
  's2dex/divide.s',
  's2dex/fifo.s',
  's2dex/list.s',
  's2dex/loads.s',
  's2dex/memory.inc',
  's2dex/object.inc',
  's2dex/rectangle.s',
  's2dex/registers.inc',
  's2dex/s2dex.s',
  's2dex/sprite.s',
  's2dex/state.s',
  's2dex/strips.inc',
  's2dex/strips.s',
  's2dex/structures.s',
  's2dex/task.s',
  's2dex/tile.s',
  's2dex/transfer.s',
  's2dex/xbus.s',
)

s2dex_commands = custom_target(
  input: 's2dex/commands.inc.in',
  output: 'commands.inc',
  command: [
    cc.cmd_array(),
    ['-E', '-P', '-x', 'assembler-with-cpp', '-I' + meson.project_source_root() / 'host/include'],
    ['-MD', '-MF', '@DEPFILE@', '-MT', '@OUTPUT@', '-o', '@OUTPUT@', '@INPUT@'],
  ],
  depfile: 'commands.d',
)

ucode_install_dir = get_option('datadir') / 'rcpsim/ucode'
ucode_elfs = {} # by the name that --ucode takes
ucode_objects = {} # the same, as games link them
foreach name, program : {
  'boot': {'object': 'rspboot', 'defines': []},
  's2dex': {'object': 'gspS2DEX.fifo', 'defines': []},
  's2dex-debug': {'object': 'gspS2DEX.fifo_d', 'defines': ['DEBUG']},
  's2dex2': {'object': 'gspS2DEX2.fifo', 'defines': ['GBI_2']},
  's2dex2-xbus': {'object': 'gspS2DEX2.xbus', 'defines': ['GBI_2', 'XBUS']},
  's2dex2-debug': {'object': 'gspS2DEX2d.fifo', 'defines': ['GBI_2', 'DEBUG']},
  's2dex2-xbus-debug': {'object': 'gspS2DEX2d.xbus', 'defines': ['GBI_2', 'XBUS', 'DEBUG']},
}
  flags = ['-I' + meson.current_source_dir() / 's2dex', '-I' + meson.current_build_dir()]
  foreach symbol : program['defines']
    flags += '--defsym=@0@=1'.format(symbol)
  endforeach
  main_file = name == 'boot' ? 'boot.s' : 's2dex/s2dex.s'
  object = custom_target(
    output: name + '.o',
    command: rsp_as + flags + ['-o', '@OUTPUT@', meson.current_source_dir() / main_file],
    depends: s2dex_commands,
    depend_files: ucode_sources,
  )
  elf = custom_target(
    input: object,
    output: name + '.elf',
    command: (name == 'boot' ? rsp_ld_bare : rsp_ld) + ['-o', '@OUTPUT@', '@INPUT@'],
    install: true,
    install_dir: ucode_install_dir,
  )
  ucode_elfs += {name: elf}
  ucode_objects += {
    name: custom_target(
      input: elf,
      output: program['object'] + '.o',
      command: [find_program('drop_in'), '@INPUT@', program['object'].underscorify(), '@OUTPUT@'],
      install: true,
      install_dir: ucode_install_dir,
    ),
  }
endforeach

install_data(rsp_includes, rsp_script, install_dir: ucode_install_dir)
