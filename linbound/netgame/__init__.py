"""netgame: a rocket arena for comparing ways of keeping players in step."""
