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

meson.override_dependency(
  'rcpsim',
  declare_dependency(
    link_with: static_rcpsim,
    include_directories: public_include,
    dependencies: library_deps,
  ),
)

install_subdir('include/rcpsim', install_dir: get_option('includedir'))
import('pkgconfig').generate(
  shared_rcpsim,
  libraries_private: library_deps,
  description: 'Cycle-accurate simulator of the Nintendo 64 RSP and RDP',
)
