"""The outbox: reports, alerts and pings on their way out."""
