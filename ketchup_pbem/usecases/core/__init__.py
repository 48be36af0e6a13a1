"""What every use case works with: the transaction, a game in memory, people, the clock and the caps."""
