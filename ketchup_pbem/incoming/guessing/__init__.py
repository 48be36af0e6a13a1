"""What a mail with no command may be asking for."""
