"""What the game service talks about: commands, notes, the board, events and clocks. Pure, and of no front end."""
