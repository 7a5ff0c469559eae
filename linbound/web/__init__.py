"""The web server, and the browser client that it serves."""
