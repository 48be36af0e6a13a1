"""All incoming mail passes here: it is stored, its sender is checked, and its commands are carried out."""
