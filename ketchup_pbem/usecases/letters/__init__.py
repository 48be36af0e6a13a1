"""Who is owed a letter, what they may see in it, its kind, and the outbox."""
