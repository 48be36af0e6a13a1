"""From the bytes of a message to the lines that its sender typed. Nothing here knows a command."""
