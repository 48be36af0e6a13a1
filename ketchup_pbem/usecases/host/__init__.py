"""One function for each thing that the host can ask. It raises HostError if that cannot be done."""
