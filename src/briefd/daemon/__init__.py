"""Schedules, slots, reloading and the cluster."""
