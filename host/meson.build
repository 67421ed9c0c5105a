foreach folder : ['base', 'machine', 'formats', 'job', 'analysis', 'gbi', 'samples']
  subdir(folder)
endforeach

rcpsim_both = both_libraries(
  'rcpsim',
  library_sources,
  c_args: strict_args + ['-DRCPSIM_VERSION_TEXT="@0@"'.format(meson.project_version())],
  include_directories: [root_include, public_include],
  link_whole: library_parts,
  dependencies: library_deps,
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
)

# Our own programs link statically, which starts faster.
rcpsim_dep = declare_dependency(
  link_with: rcpsim_both.get_static_lib(),
  include_directories: public_include,
  dependencies: library_deps,
)
meson.override_dependency('rcpsim', rcpsim_dep)

install_subdir('include/rcpsim', install_dir: get_option('includedir'))
import('pkgconfig').generate(
  rcpsim_both,
  description: 'Cycle-accurate simulator of the Nintendo 64 RSP and RDP',
)
