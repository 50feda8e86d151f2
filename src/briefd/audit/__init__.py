"""The ledger: what every run did, step by step."""
