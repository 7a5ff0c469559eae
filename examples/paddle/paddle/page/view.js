// Draws the game.
