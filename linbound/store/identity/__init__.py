"""What makes a name, a password and a level."""
