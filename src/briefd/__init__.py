"""briefd runs AI tasks on a schedule. The command line is its interface; these modules are private."""

__version__ = "0.2.0"
