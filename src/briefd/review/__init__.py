"""Reading the ledger back: why, replay, check."""
