"""What the service does, in floors. A use case changes rows and notes who is owed mail; it never commits."""
