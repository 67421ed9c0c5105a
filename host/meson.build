foreach folder : ['base', 'machine', 'formats', 'job', 'analysis', 'gbi', 'samples']
  subdir(folder)
endforeach

whole_library = static_library(
  'rcpsim-whole',
  library_sources,
  c_args: strict_args + ['-DRCPSIM_VERSION_TEXT="@0@"'.format(meson.project_version())],
  include_directories: [root_include, public_include],
  link_whole: library_parts,
  dependencies: library_deps,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)

# Our own programs link statically, which starts faster, and the tests reach inside.
rcpsim_dep = declare_dependency(
  link_with: whole_library,
  include_directories: public_include,
  dependencies: library_deps,
)

# tests/install/librcpsim.abi holds the binary interface that goes with this soname.
shared_rcpsim = shared_library(
  'rcpsim',
  link_whole: whole_library,
  dependencies: library_deps,
  version: '1.0.0',
  install: true,
)

# In one object the inner names can be local, so that they cannot clash with a user's.
joined_object = custom_target(
  input: whole_library,
  output: 'joined.o',
  command: [
    cc.cmd_array(),
    ['-r', '-nostdlib', '-o', '@OUTPUT@'],
    ['-Wl,--whole-archive', '@INPUT@', '-Wl,--no-whole-archive'],
  ],
)
sealed_object = custom_target(
  input: joined_object,
  output: 'rcpsim.o',
  command: [find_program('objcopy'), '--localize-hidden', '@INPUT@', '@OUTPUT@'],
)
static_rcpsim = static_library('rcpsim', sealed_object, dependencies: library_deps, install: true)

static_rcpsim_dep = declare_dependency(
  link_with: static_rcpsim,
  include_directories: public_include,
  dependencies: library_deps,
)
ultra_dep = declare_dependency(include_directories: 'include/rcpsim/ultra')
meson.override_dependency('rcpsim', static_rcpsim_dep)
meson.override_dependency(
  'rcpsim-ultra',
  declare_dependency(dependencies: [static_rcpsim_dep, ultra_dep]),
)

install_subdir('include/rcpsim', install_dir: get_option('includedir'))
pkgconfig = import('pkgconfig')
pkgconfig.generate(
  shared_rcpsim,
  libraries_private: library_deps,
  description: 'Cycle-accurate simulator of the Nintendo 64 RSP and RDP',
)
pkgconfig.generate(
  name: 'rcpsim-ultra',
  requires: shared_rcpsim,
  subdirs: 'rcpsim/ultra',
  description: 'rcpsim with <ultra64.h> and <PR/*.h>, for code written for a console',
)
