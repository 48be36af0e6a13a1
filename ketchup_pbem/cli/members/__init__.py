"""The host's file of players: `formats` makes records of its bytes, `columns` and `rows` make people of those."""
