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
  's2dex/arithmetic.s',
  's2dex/assertions.inc',
  's2dex/background.s',
  's2dex/checks.s',
  's2dex/constants.inc',
  's2dex/list.s',
  's2dex/loads.s',
  's2dex/memory.inc',
  's2dex/object.s',
  's2dex/rectangle.s',
  's2dex/registers.inc',
  's2dex/s2dex.s',
  's2dex/sprite.s',
  's2dex/state.s',
  's2dex/strips.inc',
  's2dex/strips.s',
  's2dex/task.s',
  's2dex/transfer.s',
)

ucode_elfs = {}
foreach name, program : {
  'boot': {'source': 'boot.s', 'flags': [], 'link': rsp_ld_bare},
  's2dex': {'source': 's2dex/s2dex.s', 'flags': [], 'link': rsp_ld},
  's2dex-debug': {'source': 's2dex/s2dex.s', 'flags': ['--defsym=DEBUG=1'], 'link': rsp_ld},
}
  object = custom_target(
    output: name + '.o',
    command: rsp_as + program['flags'] + [
      '-I' + meson.current_source_dir() / 's2dex',
      '-o',
      '@OUTPUT@',
      meson.current_source_dir() / program['source'],
    ],
    depend_files: ucode_sources,
  )
  ucode_elfs += {
    name: custom_target(
      input: object,
      output: name + '.elf',
      command: program['link'] + ['-o', '@OUTPUT@', '@INPUT@'],
      install: true,
      install_dir: get_option('datadir') / 'rcpsim/ucode',
    ),
  }
endforeach

install_data(rsp_includes, rsp_script, install_dir: get_option('datadir') / 'rcpsim/ucode')
