"""From the lines that a player typed to their commands. Nothing here knows mail."""
