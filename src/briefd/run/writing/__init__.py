"""The stage that has the report written and checked, with a file for each kind of report."""
