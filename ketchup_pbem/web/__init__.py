"""The table on the web: the second way in for a player. It is imported only if the host has set it up."""
