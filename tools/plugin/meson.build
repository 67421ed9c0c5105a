plugin_header = 'mupen64plus/m64p_plugin.h'
# Meson remembers a failed probe after the package is installed, so insisting uses another kind.
if get_option('plugin').enabled()
  has_plugin = cc.check_header(plugin_header, required: true)
else
  has_plugin = cc.has_header(plugin_header, required: get_option('plugin'))
endif

if has_plugin
  plugin_module = shared_module(
    'mupen64plus-rsp-rcpsim',
    'plugin.c',
    name_prefix: '',
    c_args: strict_args,
    link_args: '-Wl,--exclude-libs,ALL',
    dependencies: rcpsim_dep,
    gnu_symbol_visibility: 'hidden',
    install: true,
    install_dir: get_option('libdir') / 'mupen64plus',
  )
endif
