"""Answering a question from the passages of past reports."""
