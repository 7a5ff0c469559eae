"""Carriers, which move whole datagrams and know no game, and what guards them."""
