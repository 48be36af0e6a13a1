"""One function for each thing that a player can ask. It takes a Actor, and returns an Answer or raises Refused."""
