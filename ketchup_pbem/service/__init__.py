"""Keeping the service going: `tick` and `serve`, and what they do when something fails."""
