"""winter: archers on the Wall shoot at a zombie that walks toward them."""
