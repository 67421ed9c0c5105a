project(
  'rcpsim',
  'c',
  version: '0.2.0',
  meson_version: '>=1.0',
  default_options: ['c_std=gnu11', 'buildtype=release', 'warning_level=2'],
)

cc = meson.get_compiler('c')
python = find_program('python3')
embed = [python, files('tools/embed.py')]
add_project_arguments('-D_GNU_SOURCE', language: 'c')
strict_args = cc.get_supported_arguments(
  '-Wshadow',
  '-Wstrict-prototypes',
  '-Wmissing-prototypes',
  '-Wold-style-definition',
  '-Wundef',
  '-Wvla',
  '-Wformat=2',
  '-Wwrite-strings',
  '-Wpointer-arith',
  '-Wimplicit-fallthrough',
)

root_include = include_directories('.')
public_include = include_directories('host/include')
tools_include = include_directories('tools')

jansson_dep = dependency('jansson')
png_dep = dependency('libpng')
zlib_dep = dependency('zlib')
elf_dep = dependency('libelf')
dw_dep = dependency('libdw')
threads_dep = dependency('threads')
math_dep = cc.find_library('m')

# Whose vector instructions the chips use, or '' for plain C.
simd_family = host_machine.cpu_family()
if not get_option('simd') or simd_family not in ['x86_64', 'aarch64'] or host_machine.endian() != 'little'
  simd_family = ''
endif

# Each folder adds its own part to these.
library_sources = []
library_parts = [] # static libraries that need flags of their own, such as a SIMD level
library_deps = [jansson_dep, png_dep, zlib_dep, elf_dep, dw_dep, threads_dep, math_dep]

subdir('ucode')
subdir('ucode/samples')
subdir('rsp')
subdir('rdp')
subdir('rdp/render')
subdir('host')

if get_option('tools')
  subdir('tools')
  # Built here so that it is build/rcpsim.
  rcpsim_exe = executable(
    'rcpsim',
    cli_main,
    c_args: strict_args + cli_main_args,
    dependencies: cli_dep,
    install: true,
  )
  if not meson.is_subproject()
    subdir('tests')
  endif
endif
