"""Getting letters to their readers: the outbox, refusals and bounces, and whose trouble they are."""
