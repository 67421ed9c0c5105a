# A program for a console compiles these itself.
gbi_portable_sources = files('emulate.c', 'objects.c')
install_data(gbi_portable_sources, install_dir: get_option('datadir') / 'rcpsim/console')

library_sources += gbi_portable_sources + files('link.c', 'scene.c', 'texture.c')
library_parts += static_library(
  'gbi2',
  'emulate.c',
  c_args: strict_args + ['-DF3DEX_GBI_2'],
  include_directories: public_include,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
