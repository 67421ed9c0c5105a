# What `rcpsim play` and the shooter share.
gauge_sources = files('gauge.c')
player_sources = files('player.c')
