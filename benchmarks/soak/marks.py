"""What the nursery and its servers report, a letter each."""

HANDLING, SENDING, CLOCKS = "H", "S", "C"
ACTIVITIES = {HANDLING: "handling", SENDING: "sending", CLOCKS: "clocks"}
BORN, READY, KILLED, CRASHED = "(", "!", ")", "?"
LOOKED = "."  # The clocks have made a round.
