"""DTLS 1.2 for Twisted, on pyOpenSSL. It moves datagrams and knows no game."""
