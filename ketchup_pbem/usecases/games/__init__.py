"""The life of one game: invitations, the deal, turns, absences, the end and ratings."""
