"""What gold buys: the catalogue, what things are worth, and trades."""
