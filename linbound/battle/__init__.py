"""The rules of the artillery game. Time and randomness are passed in."""
