"""Kills a busy server again and again, and has a referee judge the mail. docs/performance.md has the method."""
