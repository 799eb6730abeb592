"""Word packs for Nobjects: the built-in one, and those that owners write."""
