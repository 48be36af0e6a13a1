"""Who is owed a letter, when it is written, and what it holds."""
