# How any folder builds a ROM, and its ELF file beside it, if rom_cc.found():
#
#   custom_target(
#     input: [rom_objects.process('main.c', 'more.S'), ucode_objects['s2dex']],
#     output: ['NAME.z64', 'NAME.elf'],
#     command: rom_link,
#   )
rom_cc = find_program('mips-linux-gnu-gcc', required: get_option('roms'))
shipped_roms = [] # `tools/dev roms` copies these to build/roms
header_probe = ['-E', '-xc', '-include', 'gnu/stubs-o32_hard.h', '/dev/null']
if rom_cc.found() and run_command(rom_cc, header_probe, check: false).returncode() != 0
  assert(not get_option('roms').enabled(), 'ROMs need the C headers of libc6-dev-mips-cross')
  rom_cc = find_program('mips-linux-gnu-gcc', required: get_option('roms').disable_auto_if(true))
endif
if not rom_cc.found()
  subdir_done()
endif

rom_objects = generator(
  rom_cc,
  output: '@PLAINNAME@.o',
  depfile: '@PLAINNAME@.d',
  arguments: strict_args + (get_option('werror') ? ['-Werror'] : []) + [
    '@' + meson.current_source_dir() / 'flags',
    '-I' + meson.project_source_root() / 'host/include',
    '-I' + meson.project_source_root() / 'tools',
    '-I' + meson.project_source_root(),
    '-ffile-prefix-map=' + meson.project_source_root() + '/=',
    '@EXTRA_ARGS@',
    '-MD',
    '-MF',
    '@DEPFILE@',
    '-c',
    '@INPUT@',
    '-o',
    '@OUTPUT@',
  ],
)
# Makes an object from an RSP program's ELF file. ROM_UCODE(NAME) declares that of NAME.elf.
rom_ucode = [files('../../ucode/drop_in'), '@INPUT@', '@BASENAME@', '@OUTPUT@']

rom_runtime = custom_target(
  input: [
    rom_objects.process(
      'audio.c',
      'boot.S',
      'cache.c',
      'controller.c',
      'exception.S',
      'interrupts.c',
      'log.c',
      'rdp.c',
      'scheduler.c',
      'start.S',
      'task.c',
      'video.c',
    ),
    rom_objects.process(
      'libc/integers.S',
      'libc/format.c',
      'libc/math.c',
      'libc/string.c',
      extra_args: '-ffreestanding',
    ),
    ucode_objects['boot'],
  ],
  output: 'libruntime.a',
  # ar would keep members that are gone.
  command: ['sh', '-c', 'rm -f "$0" && mips-linux-gnu-ar rcs "$0" "$@"', '@OUTPUT@', '@INPUT@'],
)

rom_link = [
  [python, files('cartridge.py'), 'link', '@OUTPUT@'],
  [find_program('mips-linux-gnu-ld'), '--gc-sections', '--nmagic', '-T', files('rom.ld')],
  ['@INPUT@', rom_runtime],
]
