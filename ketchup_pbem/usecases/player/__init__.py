"""One function for each thing that a player can ask. It takes a Request, and returns an Answer or raises Refused."""
